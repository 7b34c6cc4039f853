//! Files whose names usually mean secrets.

use crate::paths::{ancestors, is_outside, name};

const NAMES: &[&str] = &[
    ".boto",
    ".dev.vars",
    ".dockercfg",
    ".envrc",
    ".flaskenv",
    ".git-credentials",
    ".htpasswd",
    ".my.cnf",
    ".netrc",
    ".npmrc",
    ".pgpass",
    ".pypirc",
    ".s3cfg",
    ".terraformrc",
    ".vault-token",
    "_netrc",
    "auth.json",
    "key.properties",
    "keystore.properties",
    "kubeconfig",
    "local.settings.json",
    "rclone.conf",
    "wp-config.php",
];
const EXTENSIONS: &[&str] = &[
    "env",
    "jks",
    "kdbx",
    "key",
    "keystore",
    "keytab",
    "kubeconfig",
    "ovpn",
    "p12",
    "p8",
    "pem",
    "pfx",
    "pkcs12",
    "ppk",
    "secret",
    "secrets",
    "tfstate",
    "tfvars",
];
const SSH_KEYS: &[&str] = &["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"];
/// These make a data file private, and a source file only about secrets.
const WORDS: &[&str] =
    &["secret", "credential", "password", "passwd", "service-account", "service_account", "serviceaccount"];
const DATA: &[&str] = &[
    "",
    "cfg",
    "conf",
    "csv",
    "ini",
    "json",
    "plist",
    "properties",
    "toml",
    "tsv",
    "txt",
    "xml",
    "yaml",
    "yml",
];
/// All that is in these is private.
const FOLDERS: &[&str] = &[".aws", ".azure", ".gnupg", ".kube", ".password-store", ".secrets", ".ssh"];
/// In these, data files are.
const DATA_FOLDERS: &[&str] = &[".credentials", "credentials", "secret", "secrets"];
const TEMPLATES: &[&str] = &["example", "sample", "template"];
const SOURCES: &[&str] = &[
    "c", "cjs", "cpp", "cs", "css", "go", "h", "html", "java", "js", "jsx", "kt", "md", "mjs", "php", "pub",
    "py", "rb", "rs", "swift", "ts", "tsx", "vue",
];

/// Whether the name usually means secrets, or the path lies outside the root. A backup or a variant, such as
/// `server.key.bak` or `.envrc.local`, is judged as the name that it extends.
pub fn is_private_by_name(path: &str) -> bool {
    let lower = path.to_lowercase();
    let file = name(&lower).trim_matches(['~', '#']);
    let is_in = |folders: &[&str]| ancestors(&lower).any(|folder| folders.contains(&name(folder)));
    if is_outside(path) || is_in(FOLDERS) {
        return true;
    }
    if TEMPLATES.iter().any(|ending| file.ends_with(ending)) {
        return false;
    }
    let extends = |base: &str| {
        file.strip_prefix(base).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '-', '_']))
    };
    // The part before the first dot is empty in a dotfile.
    let extensions = || file.split('.').skip(1);
    let is_source = extensions().any(|extension| SOURCES.contains(&extension));
    let is_data = !is_source
        && (!file.trim_start_matches('.').contains('.') || extensions().any(|it| DATA.contains(&it)));
    let last = extensions().last().unwrap_or_default();
    extends(".env")
        || NAMES.iter().any(|base| file == *base || (extends(base) && !SOURCES.contains(&last)))
        || EXTENSIONS.contains(&last)
        || (!is_source && extensions().any(|extension| EXTENSIONS.contains(&extension)))
        || (SSH_KEYS.iter().any(|key| file.starts_with(key)) && last != "pub")
        || (is_data && (WORDS.iter().any(|word| file.contains(word)) || is_in(DATA_FOLDERS)))
        || (is_in(&[".docker"]) && extends("config.json"))
}
