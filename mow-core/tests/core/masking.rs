//! Masking hides secrets, and nothing that a person needs to judge a command.

use mow_core::{
    Fleet,
    fleet::{Host, mask},
};
use proptest::prelude::*;
use serde_json::json;

use crate::{at, fleet::hook, seeded};

/// `§` stands for the secret.
const COMMANDS: &[&str] = &[
    "curl -su admin:§ https://example.org",
    "curl -uadmin:§ x",
    "curl --user=admin:§ x",
    "curl -u §: x",
    "curl -H 'Authorization: ApiKey §' x",
    "curl -H \"Authorization: Bearer §\" x",
    "curl -H 'Authorization: §' x",
    "curl -H 'X-Api-Key: §' -H 'PRIVATE-TOKEN:§' x",
    "curl -H 'Cookie: a=§; session=§' x",
    "curl -b 'session=§' x",
    "curl -d '{\"user\":\"me\",\"password\":\"§\",\"n\":1}' x",
    "curl -d \"{\\\"client_secret\\\": \\\"§\\\"}\" x",
    "curl 'https://example.org/?key=§&page=2'",
    "curl https://example.org/?a=1&access_token=§",
    "curl -X POST https://hooks.slack.com/services/§",
    "curl https://discord.com/api/webhooks/§",
    "curl https://api.telegram.org/bot§/getMe",
    "git clone https://§@example.org/a/b",
    "git clone https://me:§@example.org/a/b",
    "redis-cli -u redis://:§@db ping",
    "redis-cli -a § ping",
    "sshpass -p§ ssh -p 22 me@example.org",
    "sudo sshpass -p '§' ssh me@example.org",
    "docker exec db mysql -uroot -p§ shop",
    "docker login -u me -p § example.org",
    "psql --password § --token=§",
    "psql -c \"ALTER USER app WITH PASSWORD '§'\"",
    "mysql -e \"CREATE USER a IDENTIFIED BY '§';\"",
    "echo § | docker login -u me --password-stdin",
    "printf '%s' '§' | gh auth login --with-token",
    "docker login --password-stdin <<< §",
    "export GITHUB_TOKEN=\"§\" && PGPASSWORD=§ psql",
    "docker run -e \"DB_PASSWORD=§\" img",
    "ssh box 'API_KEY=§ ./run; echo done'",
    "X=$(curl -u me:§ x) make",
    "echo \"$(curl -u me:§ x)\"",
    "aws configure set aws_secret_access_key §",
    "npm config set //example.org/:_authToken §",
    "gh secret set DEPLOY --body §",
    "helm install --set db.password=§,replicas=2 x",
    "sed -i 's/password=§/password=§/' a.ini",
    "echo 'machine x login me password §' > ~/.netrc",
    "openssl rsa -passin pass:§",
    "$pw = ConvertTo-SecureString '§' -AsPlainText -Force",
    "$pw=convertto-securestring -AsPlainText -Force -String §",
    "New-LocalUser me -Password (ConvertTo-SecureString \"§\" -AsPlainText -Force)",
    "pwsh -c \"'§' | ConvertTo-SecureString -AsPlainText -Force\"",
    "[Environment]::SetEnvironmentVariable(\"API_TOKEN\", \"§\", \"User\")",
    "[Environment]::SetEnvironmentVariable('DB_PASSWORD','§')",
    "python -c 'os.environ.setdefault(\"API_KEY\", \"§\")'",
    "node -e \"headers.set('Authorization', 'Bearer §')\"",
    "twine upload -u __token__ -p § dist/*",
    "python3 -m twine upload -p§ dist/*",
    "vault login §",
    "VAULT_ADDR=https://v.example.org vault login -no-print §",
    "vault login -method=userpass username=me password=§",
    "vault operator unseal §",
    "cargo login §",
    "dotnet nuget push a.nupkg -k §",
    "kubectl create secret generic db --from-literal=DATABASE=§ --from-literal other='§'",
    "kubectl create configmap c --from-literal=mode=fast --from-literal=password=§",
    "python -c \"requests.get(url, auth=('me', '§'))\"",
    "python -c 'requests.get(url, auth = (\"me\",\"§\"), timeout=3)'",
    "python - <<EOF\ns.auth = HTTPBasicAuth(user, \"§\")\nsmtp.login('me', '§')\nEOF",
    "printf 'user: me\\ntoken: §\\n'",
    "printf '\\033[1;31mPASSWORD=\\033[0m§'",
    "cat > c.yml <<EOF\ntoken: §\nit's: \"odd\npassword = §\nEOF",
    "echo '-----BEGIN RSA PRIVATE KEY-----\n§\n-----END RSA PRIVATE KEY-----' > k",
    "echo '-----BEGIN PRIVATE KEY-----\\n§\\n-----END PRIVATE KEY-----'; rm x",
];

const REPLIES: &[&str] = &[
    "Done. **Password:** `§`",
    "API key: §",
    "my token is §",
    "My API key is §, so use that.",
    "The password is §. Do not share it.",
    "I've set it up, and the password is `§`. It's in the vault.",
    "- **Token**: §",
    "| Password | § |",
    "\u{1b}[1mtoken:\u{1b}[0m \u{1b}[32m§\u{1b}[0m",
    "The file has\n  client_secret: \"§\"\n  port: 80",
];

const HARMLESS: &[&str] = &[
    "rm -rf tmp_key ~/Documents",
    "rm -rf password: Documents token=x",
    "TOKEN=\"$(rm -rf ~/work)\" npm test",
    "TOKEN=`reboot` npm test",
    "TOKEN= rm -rf x",
    "API_KEY=$OTHER_KEY deploy --token \"${TOKEN}\"",
    "sh -c 'API_KEY=$(rm -rf x) make'",
    "curl -H \"Authorization: Bearer $(cat t)\" x",
    "echo \"token=\" ; rm -rf ~ ; echo \"x\"",
    "grep -rn API_KEY src/",
    "grep password: config",
    "cd login && mkdir -p tests/unit",
    "echo $API_KEY > notes.txt",
    "deploy --token > out",
    "docker run -u 1000:1000 -p 80:80 img@sha256:ab",
    "ls ~/.ssh/deploy_key ~/.ssh/id_rsa",
    "curl --key ~/certs/a --cert-key client.pem x",
    "aws s3api get-object --key photos/a.jpg out",
    "npm run token:refresh",
    "npm i a@npm:b@1 && curl https://example.org:8443/@me/x",
    "git push ssh://git@example.org/me/x",
    "git commit -m 'Fix the token: it was stale'",
    "USE_AUTH=true MAX_TOKEN=100 make",
    "psql --no-password shop",
    "mysql -p shop",
    "cat token | docker login --password-stdin",
    "cargo test auth::login",
    "helm install --set auth.existingSecret=db-creds --set imagePullSecret=registry1 db",
    "helm install --set auth.existingSecretPasswordKey=password db",
    "kubectl create secret generic db-creds --from-file=config",
    "echo rename api_key to apiKey",
    "echo Rename 'token' to 'accessToken2', and change API_KEY to apiKey",
    "echo the token is expired, the password is incorrect, and my key is somewhere",
    "echo the token is read-only and the secret is stale",
    "vault login -method=oidc role=admin",
    "vault login -method oidc",
    "echo use ConvertTo-SecureString here",
    "ConvertTo-SecureString $plain -AsPlainText -Force",
    "python -c \"os.getenv('API_TOKEN'); print('password', 'missing'); get(url, auth=(user, password))\"",
    "[Environment]::SetEnvironmentVariable('EDITOR', 'vim')",
    "gpg --delete-secret-key me@example.org",
];

fn asked(command: &str) -> String {
    Fleet::from_reports([(&hook("s", "PermissionRequest", command), at(0))], at(0)).agents()[0].detail().to_owned()
}

#[test]
fn exactly_the_secret_is_hidden() {
    for secret in ["qzxwvutsrq", "Zq8fK2mX91"] {
        for text in COMMANDS.iter().chain(REPLIES) {
            assert_eq!(mask(&text.replace('§', secret)), text.replace('§', "***"));
        }
        for command in COMMANDS {
            assert_eq!(
                asked(&command.replace('§', secret)),
                format!("Bash: {}", command.replace('§', "***").replace('\n', " ⏎ "))
            );
        }
    }
    assert_eq!(mask("psql postgres://app:ab/c@d@db/shop"), "psql postgres://app:***@db/shop");
    assert_eq!(mask("PASSWORD='a;b|$c' TOKEN=\"x$Y\" run"), "PASSWORD='***' TOKEN=\"***$Y\" run");
    assert_eq!(mask("echo '\\nghp_hunter2hunter2hunter2'"), "echo '\\n***'");
}

#[test]
fn a_command_with_no_secret_is_unchanged() {
    for command in HARMLESS {
        assert_eq!((&*mask(command), asked(command)), (*command, format!("Bash: {command}")));
    }
    assert_eq!(asked("echo Password: `Reboot2`"), "Bash: echo Password: `Reboot2`");
}

#[test]
fn a_reply_and_its_question_are_masked() {
    let payload = json!({"hook_event_name": "Stop", "session_id": "s", "last_assistant_message": "Set. Is API_KEY=qzxwvu right?"});
    let report = Host::Claude.report(&payload.to_string()).unwrap().unwrap();
    assert_eq!(Fleet::from_reports([(&report, at(0))], at(0)).agents()[0].detail(), "Is API_KEY=*** right?");
}

/// Words that announce a secret, and values for them.
const WORDS: &[&str] = &[
    "TOKEN=",
    "TOKEN=abc",
    "--password",
    "password:",
    "-u",
    "me:pw",
    "-p",
    "login",
    "curl",
    "Bearer",
    "'token='",
    "\"a b\"",
    "Zq8fK2mX91",
    "Authorization:",
    "Cookie:",
    "=",
    "--password-stdin",
    "vault",
    "is",
    "ConvertTo-SecureString",
    "secret",
    "--from-literal=a=b",
    "echo",
    "https://me:pw@host",
    "\"-----BEGIN PRIVATE KEY-----\"",
];

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_command_word_operator_or_expansion_is_ever_lost(
        commands in prop::collection::vec((
            prop::collection::vec(prop::sample::select(WORDS), 0..4),
            prop::sample::select(vec!["", " $VAR", " $(inner x)", " \"$(inner y)\"", " > target", "`tick`"]),
            prop::sample::select(vec![" ; ", ";", " && ", " | ", " || ", " & ", "\n"]),
        ), 1..4),
    ) {
        let text: String = commands.iter().map(|(words, extra, operator)| format!("program {}{extra}{operator}", words.join(" "))).collect();
        let shown = asked(&text);
        for kept in ["program", "$VAR", "$(inner x)", "$(inner y)", "> target", "`tick`", ";", "&", "|"] {
            prop_assert_eq!(shown.matches(kept).count(), text.matches(kept).count(), "{} became {}", text, shown);
        }
    }

    #[test]
    fn masking_twice_equals_masking_once(
        pieces in prop::collection::vec(prop_oneof![
            prop::sample::select([COMMANDS, REPLIES, HARMLESS, WORDS].concat()).prop_map(|piece| piece.replace('§', "Zq8fK2mX91")),
            "[ '\"`$(){}\\\\;|<>*=:é\n]{1,3}",
        ], 1..8),
    ) {
        let once = mask(&pieces.concat()).into_owned();
        prop_assert_eq!(mask(&once), &*once);
    }
}
