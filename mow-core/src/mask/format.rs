//! The kinds of text whose layout shows where a value ends.

use super::names::is_listed;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    /// A `.env` file. A value runs to the end of its line, and any value may be a secret.
    Env,
    /// An INI or properties file, or another with a `name = value` on each line.
    Settings,
    /// YAML, or JSON, which has the same shapes.
    Yaml,
    Xml,
    /// Source code or TOML, where a secret stands in quotes.
    Code,
    Shell,
    /// PostgreSQL's `.pgpass`.
    Pgpass,
    /// Apache's `.htpasswd`.
    Htpasswd,
    Netrc,
    /// Prose, Markdown, or a file of no known format. It may quote any of the others, and it may be run.
    Unknown,
}

const CODE_ENDINGS: &str = "rs py js mjs cjs jsx ts mts tsx go java kt kts scala groovy gradle cs fs vb swift m c h cc cpp hpp ino \
    ps1 php rb ex exs dart lua pl r tf tfvars hcl toml vue svelte python javascript typescript rust ruby csharp kotlin";
const SHELL_ENDINGS: &str = "sh bash zsh ksh envrc bashrc zshrc profile bash_profile zprofile zshenv";
const SETTINGS_ENDINGS: &str = "ini cfg cnf conf properties npmrc pypirc gitconfig credentials s3cfg service";

impl Format {
    /// Returns the format that a file's path shows.
    pub(super) fn of_path(path: &str) -> Self {
        let name = path.rsplit(['/', '\\']).next().unwrap_or(path).to_ascii_lowercase();
        let name = name.trim_end_matches(".example").trim_end_matches(".sample").trim_end_matches(".dist");
        let by_ending = Self::of_ending(name.rsplit('.').next().unwrap_or(name));
        match by_ending {
            _ if name == "pgpass.conf" => Self::Pgpass,
            // As `Web.config`, and unlike the `config` of git or SSH.
            _ if name.ends_with(".config") => Self::Xml,
            // As `.env.local`, and unlike `.env.ts`.
            Self::Unknown if name.starts_with(".env.") || name == ".dev.vars" => Self::Env,
            format => format,
        }
    }

    /// Returns the format that a file's ending, or the language of a fenced block, shows.
    pub(super) fn of_ending(ending: &str) -> Self {
        match ending {
            "env" | "dotenv" => Self::Env,
            "yaml" | "yml" | "json" | "jsonc" | "json5" => Self::Yaml,
            "xml" | "plist" | "csproj" | "pubxml" => Self::Xml,
            "pgpass" => Self::Pgpass,
            "htpasswd" => Self::Htpasswd,
            "netrc" | "_netrc" => Self::Netrc,
            _ if is_listed(CODE_ENDINGS, ending) => Self::Code,
            _ if is_listed(SHELL_ENDINGS, ending) => Self::Shell,
            _ if is_listed(SETTINGS_ENDINGS, ending) => Self::Settings,
            _ => Self::Unknown,
        }
    }
}
