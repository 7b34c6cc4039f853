//! Secrets that show what they are: vendors' tokens, private keys, and passwords in addresses.

use super::{Secret, run_length};

/// What a token is made of after its prefix.
type Alphabet = fn(u8) -> bool;

const UPPER: Alphabet = |byte| byte.is_ascii_uppercase() || byte.is_ascii_digit();
const HEX: Alphabet = |byte| byte.is_ascii_hexdigit();
const PLAIN: Alphabet = |byte| byte.is_ascii_alphanumeric();
const DASHED: Alphabet = |byte| PLAIN(byte) || matches!(byte, b'_' | b'-');
const DOTTED: Alphabet = |byte| DASHED(byte) || byte == b'.';
const BASE64: Alphabet = |byte| DASHED(byte) || matches!(byte, b'+' | b'/' | b'=');

/// No token is shorter, so ordinary words never meet the table.
const MIN_TOKEN_BYTES: usize = 15;

/// The kind, its prefixes, and the least that follows them.
const TOKENS: &[(&str, &[&str], usize, Alphabet)] = &[
    ("1Password token", &["ops_eyJ"], 40, BASE64),
    ("age key", &["AGE-SECRET-KEY-1"], 50, UPPER),
    ("Alibaba Cloud key", &["LTAI"], 16, PLAIN),
    ("Anthropic key", &["sk-ant-"], 20, DASHED),
    ("API key", &["sk-"], 32, PLAIN),
    ("Atlassian token", &["ATATT3"], 40, BASE64),
    ("AWS key", &["AKIA", "ASIA", "ABIA", "ACCA"], 16, UPPER),
    ("Databricks token", &["dapi"], 32, HEX),
    ("DigitalOcean token", &["dop_v1_", "doo_v1_", "dor_v1_"], 40, HEX),
    ("Discord webhook", &["discord.com/api/webhooks/", "discordapp.com/api/webhooks/"], 40, BASE64),
    ("Docker token", &["dckr_pat_", "dckr_oat_"], 20, DASHED),
    ("Doppler token", &["dp.pt.", "dp.st.", "dp.sa."], 40, DOTTED),
    ("GitHub token", &["ghp_", "gho_", "ghu_", "ghs_", "ghr_"], 30, PLAIN),
    ("GitHub token", &["github_pat_"], 30, DASHED),
    ("GitLab token", &["glpat-", "gldt-", "glrt-", "glptt-", "gloas-"], 20, DOTTED),
    ("Google key", &["AIza"], 35, DASHED),
    ("Google token", &["ya29.", "GOCSPX-"], 24, DOTTED),
    ("Grafana token", &["glsa_", "glc_eyJ"], 32, BASE64),
    ("Groq key", &["gsk_"], 40, PLAIN),
    ("Hugging Face token", &["hf_"], 30, PLAIN),
    ("Linear key", &["lin_api_"], 32, PLAIN),
    ("Notion token", &["ntn_"], 40, PLAIN),
    ("npm token", &["npm_"], 36, PLAIN),
    ("OpenAI key", &["sk-proj-", "sk-svcacct-", "sk-admin-"], 20, DASHED),
    ("OpenRouter key", &["sk-or-v1-"], 32, PLAIN),
    ("Perplexity key", &["pplx-"], 40, PLAIN),
    ("Postman key", &["PMAK-"], 40, DASHED),
    ("PyPI token", &["pypi-AgE"], 40, DASHED),
    ("Replicate token", &["r8_"], 37, PLAIN),
    ("RubyGems key", &["rubygems_"], 48, HEX),
    ("SendGrid key", &["SG."], 60, DOTTED),
    ("Sentry token", &["sntrys_", "sntryu_"], 40, BASE64),
    ("Shopify token", &["shpat_", "shpca_", "shppa_", "shpss_"], 32, HEX),
    ("Slack token", &["xoxa-", "xoxb-", "xoxc-", "xoxe-", "xoxp-", "xoxr-", "xoxs-", "xapp-1-"], 16, DASHED),
    ("Slack webhook", &["hooks.slack.com/services/", "hooks.slack.com/workflows/"], 24, BASE64),
    ("Stripe key", &["sk_live_", "rk_live_", "sk_test_", "rk_test_", "whsec_"], 16, PLAIN),
    ("Supabase key", &["sbp_", "sb_secret_"], 30, DASHED),
    ("Tailscale key", &["tskey-"], 24, DASHED),
    ("Tencent Cloud key", &["AKID"], 32, PLAIN),
    ("Vault token", &["hvs.", "hvb."], 24, DASHED),
    ("xAI key", &["xai-"], 40, PLAIN),
];

pub(super) fn find(text: &str) -> impl Iterator<Item = Secret> {
    tokens(text).into_iter().chain(private_keys(text)).chain(address_passwords(text))
}

fn tokens(text: &str) -> Vec<Secret> {
    let bytes = text.as_bytes();
    let (mut found, mut at) = (Vec::new(), 0);
    while at < bytes.len() {
        let is_long = |word: &[u8]| PLAIN(word[0]) && word.iter().all(|byte| BASE64(*byte) || *byte == b'.');
        let may_be_token =
            starts_word(&bytes[..at]) && bytes.get(at..at + MIN_TOKEN_BYTES).is_some_and(is_long);
        match may_be_token.then(|| token_at(&text[at..])).flatten() {
            Some((length, kind)) => {
                found.push(Secret { place: at..at + length, kind });
                at += length;
            }
            None => at += 1,
        }
    }
    found
}

/// An escape, as in `\nghp_…` or `%3Dghp_…`, ends a word too.
fn starts_word(before: &[u8]) -> bool {
    matches!(before, [.., b'\\', _] | [.., b'%', _, _]) || before.last().is_none_or(|byte| !PLAIN(*byte))
}

fn token_at(text: &str) -> Option<(usize, &'static str)> {
    let vendors = TOKENS.iter().find_map(|(kind, prefixes, least, alphabet)| {
        let body = prefixes.iter().find_map(|prefix| text.strip_prefix(prefix))?;
        let length = body[..run_length(body, alphabet)].trim_end_matches('.').len();
        (length >= *least).then_some((text.len() - body.len() + length, *kind))
    });
    vendors.or_else(|| web_token(text))
}

/// Two JSON objects and a signature, each in Base64.
fn web_token(text: &str) -> Option<(usize, &'static str)> {
    const MAX_HEADER_BYTES: usize = 4096;
    let header = text.strip_prefix("eyJ")?;
    let length = header.bytes().take(MAX_HEADER_BYTES).take_while(|byte| DASHED(*byte)).count();
    header[length..].starts_with(".eyJ").then(|| (run_length(text, DOTTED), "JSON web token"))
}

/// The body of a PEM or OpenPGP block. Code that only mentions the header has none.
fn private_keys(text: &str) -> Vec<Secret> {
    const MIN_BODY_RUN: usize = 20;
    let mut found = Vec::new();
    let mut blocks = text.match_indices("-----BEGIN ").map(|(at, start)| at + start.len()).peekable();
    while let Some(at) = blocks.next() {
        let block = &text[at..blocks.peek().copied().unwrap_or(text.len())];
        let Some((_, rest)) = block.split_once("-----").filter(|(label, _)| label.contains("PRIVATE KEY"))
        else {
            continue;
        };
        let is_data = |word: &str| word.len() >= MIN_BODY_RUN && word.bytes().all(BASE64);
        let body = match rest.split_once("-----END ") {
            Some((body, _)) => body,
            // A key that was cut short ends with its last line of data.
            None => {
                let is_in_key =
                    |line: &&str| line.trim().is_empty() || line.split(['\\', '"', '\r', '\n']).any(is_data);
                &rest[..rest.split_inclusive('\n').take_while(is_in_key).map(str::len).sum()]
            }
        };
        let is_bare = || body.bytes().all(|byte| BASE64(byte) || byte.is_ascii_whitespace());
        let has_data = body.split(|it: char| !it.is_ascii() || !BASE64(it as u8)).any(is_data);
        if has_data || (!body.trim().is_empty() && is_bare()) {
            let start = at + block.len() - rest.len() + body.len() - body.trim_start().len();
            found.push(Secret { place: start..start + body.trim().len(), kind: "private key" });
        }
    }
    found
}

/// As in `postgres://user:password@host`.
fn address_passwords(text: &str) -> impl Iterator<Item = Secret> {
    text.match_indices("://").filter_map(|(at, mark)| {
        let start = at + mark.len();
        let length = run_length(&text[start..], |byte| !b"/\"'`<> \t\r\n".contains(&byte));
        let (user, password) = text[start..start + length].rsplit_once('@')?.0.split_once(':')?;
        let start = start + user.len() + 1;
        (!super::values::is_placeholder(password))
            .then_some(Secret { place: start..start + password.len(), kind: "password" })
    })
}
