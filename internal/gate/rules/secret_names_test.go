package rules

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSecretFilesAreKnownByName(t *testing.T) {
	for name := range strings.FieldsSeq(`.env .ENV .env.local .env.production .env.bak .env~ .env.swp prod.env .envrc .dev.vars
		.aws/credentials .azure/accessTokens.json .config/gcloud/application_default_credentials.json service-account.json .oci/config
		.pgpass .my.cnf config/database.yml .npmrc .pypirc .gem/credentials .cargo/credentials.toml .m2/settings.xml .docker/config.json .netrc .git-credentials
		terraform.tfstate terraform.tfstate.backup prod.tfvars prod.auto.tfvars.json .terraformrc .kube/config kubeconfig.yaml secrets.yaml
		.claude.json .mcp.json .codex/auth.json .cache/huggingface/token claude_desktop_config.json
		.ssh/config id_rsa id_ed25519.old server.key server.pem store.p12 config/master.key credentials.json.bak
		env.bak access_token.txt secrets.yml.gz password.json locales/.env`) {
		assert.True(t, holdsSecret(TargetOf(File, "/home/a/"+name)), name)
	}
	for name := range strings.FieldsSeq(`.env.example .env.sample env.rb environment.yml README.md docs/secrets.md secrets.go password_reset.rb
		.ssh/id_rsa.pub server.crt package.json main.tf config.yml tokenizer.json keys.txt
		bin/env .env.d.ts .git/refs/heads/fix/api-key .git/logs/refs/heads/password locales/en/password.json`) {
		assert.False(t, holdsSecret(TargetOf(File, "/home/a/"+name)), name)
	}
	assert.False(t, holdsSecret(TargetOf(File, "/etc/passwd")))
}

func TestSecretVariablesAreKnownByName(t *testing.T) {
	for name := range strings.FieldsSeq(`AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN AZURE_CLIENT_SECRET DATABASE_URL PGPASSWORD MYSQL_PWD NPM_TOKEN
		TF_VAR_db_password TF_TOKEN_app_terraform_io KUBECONFIG_DATA OPENAI_API_KEY HF_TOKEN github_token GH_PAT SENTRY_DSN ADJUTANT_DATABASE
		SSHPASS PRIMARY_KEY SLACK_WEBHOOK_URL`) {
		assert.True(t, holdsSecret(TargetOf(Env, name)), name)
	}
	for name := range strings.FieldsSeq(`PATH HOME PWD LANG AWS_REGION SSH_AUTH_SOCK TOKEN_FILE MAX_TOKENS STRIPE_PUBLISHABLE_KEY GIT_AUTHOR_NAME KEYBOARD
		SORT_KEY OAUTH_TOKEN_URL`) {
		assert.False(t, holdsSecret(TargetOf(Env, name)), name)
	}
}

func TestContentMakesASecret(t *testing.T) {
	block := func(kind string) string {
		return "-----BEGIN " + kind + "-----\n" + strings.Repeat("QUJD", 16) + "\n-----END " + kind + "-----\n"
	}
	for text, want := range map[string]Content{
		block("PRIVATE KEY"): HoldsSecret, block("OPENSSH PRIVATE KEY"): HoldsSecret, block("PGP PRIVATE KEY BLOCK"): HoldsSecret,
		block("CERTIFICATE") + block("EC PRIVATE KEY"):           HoldsSecret,
		strings.ReplaceAll(block("RSA PRIVATE KEY"), "\n", `\n`): HoldsSecret,
		strings.ReplaceAll(block("PRIVATE KEY"), "\n", "\r\n"):   HoldsSecret,
		block("CERTIFICATE"): OnlyPublic, "\uFEFF" + block("PUBLIC KEY"): OnlyPublic,
		block("CERTIFICATE") + "and a password":          Unseen,
		`start_with?("-----BEGIN PRIVATE KEY-----") end`: Unseen,
	} {
		assert.Equal(t, want, FileContent([]byte(text), true), text)
	}
	assert.Equal(t, Unseen, FileContent([]byte(block("CERTIFICATE")), false), "a key may follow")
	assert.False(t, holdsSecret(Target{Kind: File, Name: "/srv/ca.pem", Content: OnlyPublic}))

	for _, value := range []string{"postgres://app:p#w@db/app", "redis://:pw@cache", "ghp_" + strings.Repeat("a1", 18), "Server=db;Password=x", block("PRIVATE KEY")} {
		assert.Equal(t, HoldsSecret, VariableContent(value), value)
	}
	for _, value := range []string{"https://example.com/@ada", "ssh://git@example.com/a", "postgres://db:5432/app", "task-management-for-everyone", "/usr/bin:/bin"} {
		assert.Equal(t, Unseen, VariableContent(value), value)
	}
}
