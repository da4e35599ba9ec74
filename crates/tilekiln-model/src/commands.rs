//! Spells the `tilekiln` commands that help messages suggest, so that they can be pasted into a
//! shell in the project folder.

/// Builds command lines for one project.
#[derive(Clone, Debug, Default)]
pub struct Commands {
    /// The options that select this project's settings and art, each preceded by a space.
    options: String,
}

impl Commands {
    /// Adds `flag` and its value to every command that is built from now on.
    pub fn add_option(&mut self, flag: &str, path: &str) {
        let separator = if path.starts_with('-') { '=' } else { ' ' };
        self.options += &format!(" {flag}{separator}{}", quoted(path));
    }

    /// Returns the command line for a subcommand and its flags, such as `accept --new`.
    pub fn plain(&self, subcommand: &str) -> String {
        format!("tilekiln {subcommand}{}", self.options)
    }

    /// Returns the command line for a subcommand with these names as its arguments, quoted for a
    /// shell.
    pub fn with_names(&self, subcommand: &str, names: &[&str]) -> String {
        let mut command = self.plain(subcommand);
        if names.iter().any(|name| name.starts_with('-')) {
            command += " --";
        }
        for name in names {
            command += &format!(" {}", quoted(name));
        }
        command
    }

    /// Returns the command that accepts a sprite (records it in the lock file) in one theme, or in
    /// every theme if `theme` is `None`.
    pub fn accept(&self, sprite: &str, theme: Option<&str>) -> String {
        let mut commands = self.clone();
        if let Some(theme) = theme {
            commands.add_option("--theme", theme);
        }
        commands.with_names("accept", &[sprite])
    }
}

/// Quotes `text`, if needed, so that a shell reads it as one word.
fn quoted(text: &str) -> String {
    let has_only = |marks: &str| text.chars().all(|c| c.is_alphanumeric() || marks.contains(c));
    if has_only("/_-.") {
        text.to_owned()
    } else if has_only("/_-. ()[]{}&'#~+,;=@") {
        // The Windows command prompt understands only double quotes.
        format!("\"{text}\"")
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
