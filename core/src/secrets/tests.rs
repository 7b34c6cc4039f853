use super::*;

/// Made here, so that no scanner takes this file for a leak.
fn token(prefix: &str, length: usize) -> String {
    prefix.chars().chain("A7B2C9D4".chars().cycle().take(length)).collect()
}

#[test]
fn tokens_are_known_by_their_form() {
    for (secret, kind) in [
        (token("ghp_", 36), "GitHub token"),
        (token("AKIA", 16), "AWS key"),
        (token("sk-ant-api03-", 90), "Anthropic key"),
        (token("hooks.slack.com/services/T0/B0/", 24), "Slack webhook"),
        (token("eyJ", 20) + &token(".eyJ", 20) + &token(".", 30), "JSON web token"),
    ] {
        for (before, after) in [("", ""), ("名字 = \"", "\";\r\n"), ("a\\n", " é"), ("?a%3D", "&b")] {
            let text = format!("{before}{secret}{after}");
            let filtered = filter_text(&text);
            assert_eq!(filtered.text, format!("{before}[withheld: {kind}]{after}"));
            assert_eq!(filtered.withheld, [kind]);
        }
    }
}

#[test]
fn a_private_key_goes_and_its_lines_stay() {
    let (begin, line) = (concat!("-----BEGIN RSA ", "PRIVATE KEY-----"), token("", 64));
    assert_eq!(
        filter_text(&format!("{begin}\n{line}\nAB==\n-----END RSA PRIVATE KEY-----\nrest")).text,
        format!("{begin}\n[withheld: private key]\n\n-----END RSA PRIVATE KEY-----\nrest")
    );
    assert_eq!(
        filter_text(&format!("{begin}\n{line}\nrest")).text,
        format!("{begin}\n[withheld: private key]\nrest")
    );
    assert_eq!(filter_text(&format!("if (pem.startsWith('{begin}')) return;")).withheld, [""; 0]);
}

#[test]
fn a_file_loses_its_literals_and_keeps_its_code() {
    for (text, expected) in [
        ("url = postgres://app:hunter@db/x", "url = postgres://app:[withheld: password]@db/x"),
        ("{\"apiKey\": \"b41f09c2aa\"}", "{\"apiKey\": \"[withheld: secret value]\"}"),
        ("export DB_PASSWORD=hunter2000\n", "export DB_PASSWORD=[withheld: secret value]\n"),
        ("  client_secret: 9f8e7d6c5b4a3f2e1d\n", "  client_secret: [withheld: secret value]\n"),
    ] {
        assert_eq!(filter_text(text).text, expected);
    }
    for code in [
        "const token = sha256(input); let privateKey: Uint8Array; if (password == other1234) {}",
        "PASSWORD=${DB_PASSWORD1} npm_config_registry_of_some_very_long_name task-0123456789012345678901234567890123",
        "{ key: \"column12\", token: 'identifier', secret: process.env.S3_SECRET_V2_2024 }",
        "http://localhost:3000/a@b ssh://git@host:22/x https://user:${PASS}@host",
    ] {
        assert_eq!(filter_text(code).text, code);
    }
}

#[test]
fn a_file_is_read_in_its_own_encoding() {
    let text = format!("\u{feff}a {}", token("ghp_", 36));
    let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(filter_file(&bytes).unwrap().text, "a [withheld: GitHub token]");
    assert_eq!(filter_file(b"\xd6\xd0\xce\xc4\0"), None);
}

#[test]
fn a_command_line_loses_what_it_passes_on() {
    for (text, expected) in [
        ("env KEY=abc make", "env KEY=[withheld: secret value] make"),
        (
            "cli --password 'a b' --token=t --key --v",
            "cli --password '[withheld: secret value]' --token=[withheld: secret value] --key --v",
        ),
        ("curl -u me:pw x", "curl -u me:[withheld: secret value] x"),
        ("the password is hunter2, thanks", "the password is [withheld: secret value], thanks"),
        (
            "sh -c echo a>b; echo x y >>.env; ls",
            "sh -c echo a>b; echo [withheld: text of a private file] >>.env; ls",
        ),
        ("echo x | tee -a ~/.ssh/a", "echo [withheld: text of a private file] | tee -a ~/.ssh/a"),
        ("cat >.env <<E\nA=b\nE", "cat >.env <<[withheld: text of a private file]\n\n"),
        ("fix the token: it expires, and the key is lost", "fix the token: it expires, and the key is lost"),
        ("TOKEN=$CI make >/dev/null", "TOKEN=$CI make >/dev/null"),
    ] {
        assert_eq!(filter_prompt(text).text, expected);
    }
    assert_eq!(
        filter_prompt_beside("log in with opensesame on 8080", &[b"PORT=8080\nDB=\"opensesame\"\n"]).text,
        "log in with [withheld: text of a private file] on 8080"
    );
}

#[test]
fn no_text_trips_the_filter() {
    const PIECES: [&str; 24] = [
        "é",
        "\n",
        " ",
        "=",
        ":",
        "\"",
        "\\",
        ">",
        "<<",
        ".env",
        "echo",
        "tee ",
        "KEY",
        "--token",
        "-u",
        "Bearer",
        "://",
        "@",
        "eyJ",
        ".",
        "-----BEGIN PRIVATE KEY-----",
        "-----END ",
        "ghp_",
        "A1b2C3d4E5f6G7h8I9j0",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let text: String = (0..random.usize(..14)).map(|_| PIECES[random.usize(..PIECES.len())]).collect();
        for filtered in [filter_text(&text), filter_prompt(&text)] {
            assert_eq!(filtered.text.matches('\n').count(), text.matches('\n').count(), "{text:?}");
        }
    }
}

#[test]
fn names_that_mean_secrets() {
    let private = ".env api/.env.local .env-prod .env~ prod.env a/id_rsa TLS.PEM secrets.yaml /tmp/a /D:/a credentials \
        terraform.tfstate.backup prod.tfvars.json credentials.csv secrets.properties secrets.yaml.bak server.key.bak \
        .envrc.local .kube/config .docker/config.json secrets/db.txt secrets/stripe .npmrc.old #a.pem#";
    for path in private.split(' ') {
        assert!(is_private_by_name(path), "{path}");
    }
    let public = ".env.example .env-sample .environment.ts id_rsa.pub src/secrets.ts keys.ts secrets/mod.rs \
        config.json .docker/Dockerfile api.key.test.ts docs/passwords.md vite.env.d.ts";
    for path in public.split(' ') {
        assert!(!is_private_by_name(path), "{path}");
    }
}
