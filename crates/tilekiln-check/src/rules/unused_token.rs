//! `unused-token`: no themed art uses any colour of a palette token (a named set of colours).

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_core::origin::Origin;

use crate::CheckContext;

pub fn check(context: &CheckContext) -> Vec<Diagnostic> {
    let settings = context.settings;
    let diagnostic = |&token: &&str| {
        let message = format!("no pixel of the themed art has a colour of the token `{token}`");
        let help = "copy its colours exactly from the art, or remove the token";
        let origin = Origin::line(&settings.text.file, settings.palette[token].line);
        Diagnostic::new(Rule::UnusedToken, message, help).at(origin, &[])
    };
    context.unused_tokens.iter().map(diagnostic).collect()
}
