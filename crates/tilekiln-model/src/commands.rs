//! The commands that advice gives, spelt so that they run as they are in the project's folder.

#[derive(Clone, Debug, Default)]
pub struct Commands {
    /// What leads the command to this project's settings and art, with a space before each word.
    options: String,
}

impl Commands {
    pub fn add_option(&mut self, flag: &str, path: &str) {
        let separator = if path.starts_with('-') { '=' } else { ' ' };
        self.options += &format!(" {flag}{separator}{}", quoted(path));
    }

    /// A subcommand with its flags, such as `accept --new`.
    pub fn plain(&self, subcommand: &str) -> String {
        format!("tilekiln {subcommand}{}", self.options)
    }

    /// A subcommand that is given users' names.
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

    /// The command that accepts a sprite in one theme, or with `None` in every theme.
    pub fn accept(&self, sprite: &str, theme: Option<&str>) -> String {
        let mut commands = self.clone();
        if let Some(theme) = theme {
            commands.add_option("--theme", theme);
        }
        commands.with_names("accept", &[sprite])
    }
}

/// The text as one word for a shell.
fn quoted(text: &str) -> String {
    let has_only = |marks: &str| text.chars().all(|c| c.is_alphanumeric() || marks.contains(c));
    if has_only("/_-.") {
        text.to_owned()
    } else if has_only("/_-. ()[]{}&'#~+,;=@") {
        // Windows' command prompt knows no other quotes.
        format!("\"{text}\"")
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
