#![doc = include_str!("unused_token.md")]

use super::{Complaint, Evidence, Violation};
use crate::model::Origin;

pub fn check<'a>(evidence: &'a Evidence) -> Vec<Violation<'a>> {
    let settings = evidence.settings;
    let violation = |&token: &&str| {
        let message = format!("no pixel of the themed art has a colour of the token `{token}`");
        let help = "copy its colours exactly from the art, or remove the token";
        let origin = Origin::line(&settings.text.file, settings.palette[token].line);
        Complaint::new(message, help).at(origin, &[])
    };
    evidence.unused_tokens.iter().map(violation).collect()
}
