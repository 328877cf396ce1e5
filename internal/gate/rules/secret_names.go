package rules

import (
	"path"
	"slices"
	"strings"
	"sync"
)

// builtinSecrets names the built-in pattern: the files and variables in which people
// keep secrets. docs/secrets.md describes it.
const builtinSecrets = "secrets"

type nameSet map[string]bool

func setOf(words string) nameSet {
	set := nameSet{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// homes is where secrets are kept. Every name is in lower case.
type homes struct {
	files, extensions, keyExtensions, folders nameSet
	// nested holds the last two or three names of a path, for files and folders alike.
	nested nameSet
	// words make a file of settings a secret, and settings holds such files' extensions.
	words, settings nameSet
	// backups are endings that an editor or a person adds to a copy, and templates
	// those that mean a file holds no real value.
	backups, templates nameSet
	// usualModes are what follows .env, with a dot added, in the names that tools load unasked.
	usualModes nameSet
	// variableWords make a variable a secret, unless its last word is in aboutSecrets.
	variableWords, aboutSecrets, variables nameSet
	// plainKeys come before KEY in a variable that is no secret, and wordings are folders of a program's messages.
	plainKeys, wordings nameSet
}

var usual = sync.OnceValue(func() *homes {
	return &homes{
		files: setOf(`.env .envrc .flaskenv .dev.vars .secrets .secret .netrc _netrc .authinfo .authinfo.gpg .npmrc .yarnrc .yarnrc.yml .pypirc
			.pgpass pgpass.conf .pg_service.conf .my.cnf .mylogin.cnf .mongorc.js .mongoshrc.js .dbshell .rediscli_auth .odbc.ini .snowsql
			.git-credentials .gitcookies .vault-token .vault_pass .vault_pass.txt .vault-password .htpasswd htpasswd .htdigest .dockercfg .dockerconfigjson
			.s3cfg .passwd-s3fs .boto .databrickscfg .terraformrc terraform.rc .sentryclirc .renviron .msmtprc .fetchmailrc .smbcredentials
			.bunfig.toml nuget.config pip.conf .condarc auth.json auth.toml gradle.properties local.properties keystore.properties key.properties
			kubeconfig .kubeconfig kube_config admin.conf k3s.yaml talosconfig rclone.conf clouds.yaml openrc openrc.sh
			credentials .credentials accesstokens.json azureprofile.json msal_token_cache.json local.settings.json kaggle.json
			database.yml wp-config.php local_settings.py master.key .pwd.lock .erlang.cookie wallet.dat key4.db logins.json
			.mcp.json mcp.json mcp_config.json mcp_settings.json cline_mcp_settings.json claude_desktop_config.json .claude.json
			.aider.conf.yml oauth_creds.json token.json tokens.json token.pickle .token age.key
			.bash_history .zsh_history .sh_history .psql_history .mysql_history .rediscli_history .python_history .irb_history fish_history`),
		extensions: setOf(`env p12 pfx p8 pkcs12 jks jceks bks keystore kdbx kdb ppk keytab keychain keychain-db agekey ovpn
			tfstate tfvars tfplan pkrvars kubeconfig publishsettings secret secrets token`),
		keyExtensions: setOf("pem key"),
		folders: setOf(`.ssh .gnupg .aws .azure .kube .oci .aliyun .password-store .secrets .vault .terraform.d .pulumi .fly .doppler
			.mcp-auth .1password .chef .ansible_vault keyrings keychains`),
		nested: setOf(`.config/gcloud .config/gh .config/hub .config/glab-cli .config/doctl .config/hcloud .config/scw .config/rclone .config/op .config/sops
			.config/stripe .config/netlify .config/.wrangler .config/configstore .config/github-copilot .config/openai .config/anthropic .config/linode-cli
			.config/adjutant state/adjutant .config/argocd .config/heroku .config/ngrok .config/pypoetry .wrangler/config
			.docker/config.json .gem/credentials .bundle/config .m2/settings.xml .m2/settings-security.xml .dbt/profiles.yml
			.snowflake/config.toml .snowflake/connections.toml .snowsql/config .streamlit/secrets.toml helm/repositories.yaml registry/config.json
			.codex/config.toml .continue/config.json .continue/config.yaml .gemini/settings.json .claude/settings.local.json
			huggingface/token huggingface/stored_tokens .huggingface/token .subversion/auth .netlify/config.json .railway/config.json
			.ollama/id_ed25519 .circleci/cli.yml etc/wireguard ssl/private`),
		words:    setOf("secret secrets credential credentials creds password passwords passwd apikey apikeys apitoken accesstoken authtoken serviceaccount kubeconfig adminsdk"),
		settings: setOf("json yml yaml toml ini cfg conf config properties txt csv xml db"),
		backups: setOf(`bak backup bk bkp old orig original save saved swp swo tmp temp copy prev previous new gz bz2 xz zst
			local dev development prod production staging stage test`),
		templates:  setOf("example examples sample template tpl tmpl dist defaults schema"),
		usualModes: setOf(". .development. .production. .test."),
		variableWords: setOf(`key keys pat pass pwd pw auth authorization dsn token jwt bearer cookie creds salt pepper
			webhook sas otp totp mnemonic pgpass`),
		aboutSecrets: setOf(`file path dir sock endpoint region id name type method mode provider enabled length size limit count
			timeout ttl expiry expiration header prefix format algorithm`),
		variables: setOf(`database_url database_uri db_url db_uri redis_url mongo_url mongo_uri mongodb_url mongodb_uri postgres_url postgresql_url
			mysql_url amqp_url broker_url cloudinary_url kubeconfig_data kube_config_data aws_access_key_id otel_exporter_otlp_headers
			sshpass adjutant_database adjutant_test_postgres`),
		plainKeys: setOf(`sort cache partition foreign project issue idempotency`),
		wordings:  setOf(`locale locales i18n l10n lang translations`),
	}
})

// holdsSecret is the built-in pattern.
func holdsSecret(t Target) bool {
	switch {
	case t.Content == HoldsSecret:
		return true
	case t.Kind == Env:
		return usual().isVariable(strings.ToLower(t.Name))
	}
	return usual().isFile(strings.ToLower(t.Name), t.Content)
}

func isSeparator(r rune) bool {
	return r == '.' || r == '_' || r == '-' || r == ' ' || r == '(' || r == ')'
}

func (h *homes) isVariable(name string) bool {
	words := wordsOf(name, nil)
	if len(words) == 0 || name == "pwd" {
		return false
	}
	contains := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(name, part) })
	}
	switch {
	case h.variables[name], strings.HasSuffix(name, "_database_url"), contains("connection_string", "connectionstring", "connstr"):
		return true
	case h.aboutSecrets[words[len(words)-1]] && !contains("secret_id"), contains("public_key", "publishable"):
		return false
	case len(words) == 2 && h.plainKeys[words[0]] && words[1] == "key", strings.HasSuffix(name, "token_url"), strings.HasSuffix(name, "auth_url"):
		return false // a password in such a URL is found in the value
	}
	return contains("secret", "password", "passwd", "passphrase", "credential", "apikey", "accesskey", "privatekey") ||
		slices.ContainsFunc(words, func(w string) bool { return h.variableWords[w] || strings.HasSuffix(w, "token") })
}

func (h *homes) isFile(name string, content Content) bool {
	if isSystemSecret(name) {
		return true
	}
	folder, base := path.Split(name)
	if isNamedForOthers(name) || strings.HasSuffix(base, ".pub") || content == OnlyPublic && (h.keyExtensions[extension(base)] || extension(base) == "crt") {
		return false
	}
	start, previous := 0, 0
	for one := range strings.SplitSeq(name, "/") {
		if h.folders[one] || start > 0 && h.nested[name[previous:start+len(one)]] {
			return true
		}
		start, previous = start+len(one)+1, start
	}
	parent := folder[strings.LastIndexByte(strings.TrimSuffix(folder, "/"), '/')+1:] // with its slash
	// A copy is as secret as its original, so endings come off one at a time.
	whole := base
	for base = strings.TrimRight(strings.Trim(base, "#"), "~"); base != ""; base = h.withoutBackupEnding(base) {
		if h.isTemplate(base) || h.isWording(folder, base) {
			return false
		}
		if h.isFileName(base) || base == "env" && base != whole || parent != "" && h.nested[parent+base] {
			return true
		}
	}
	return false
}

// isNamedForOthers reports whether a file's name only looks like a secret's: it is the list of
// users, a branch of a repository, or the types of a program's variables.
func isNamedForOthers(name string) bool {
	_, inGit, _ := strings.Cut(name, "/.git/")
	return strings.TrimPrefix(name, "/private") == "/etc/passwd" || strings.HasSuffix(name, ".d.ts") ||
		strings.HasPrefix(strings.TrimPrefix(inGit, "logs/"), "refs/")
}

// isWording reports whether a file holds a program's messages, as locales/en/password.json does.
func (h *homes) isWording(folder, base string) bool {
	if !strings.HasPrefix(base, "password") {
		return false
	}
	parent := path.Dir(folder)
	return h.wordings[path.Base(parent)] || h.wordings[path.Base(path.Dir(parent))]
}

func isSystemSecret(name string) bool {
	return strings.HasPrefix(name, "/etc/shadow") || strings.HasPrefix(name, "/etc/gshadow") ||
		strings.HasPrefix(name, "/etc/ssh/ssh_host_") && strings.HasSuffix(name, "_key") ||
		strings.HasPrefix(name, "/proc/") && (strings.HasSuffix(name, "/environ") || strings.HasSuffix(name, "/mem")) ||
		strings.HasPrefix(strings.TrimPrefix(name, "/var"), "/run/secrets/") || strings.HasPrefix(name, "/run/credentials/")
}

func extension(base string) string { return strings.TrimPrefix(path.Ext(base), ".") }

// wordsOf appends the words of a name to room, which spares the usual name an allocation.
func wordsOf(name string, room []string) []string {
	start := 0
	for i := 0; i <= len(name); i++ {
		if i < len(name) && !isSeparator(rune(name[i])) {
			continue
		}
		if i > start {
			room = append(room, name[start:i])
		}
		start = i + 1
	}
	return room
}

const usualWords = 8

func (h *homes) isTemplate(base string) bool {
	words := wordsOf(base, make([]string, 0, usualWords))
	return len(words) > 1 && slices.ContainsFunc(words, func(w string) bool { return h.templates[w] }) &&
		(h.templates[words[len(words)-1]] || len(words) <= 3 && !strings.Contains(base, "example.com") && !h.keyExtensions[extension(base)])
}

// withoutBackupEnding returns the name that base is a copy of, or "" if it is none.
func (h *homes) withoutBackupEnding(base string) string {
	trimmed := strings.TrimRight(base, ")")
	i := strings.LastIndexFunc(trimmed, isSeparator)
	if i <= 0 {
		return ""
	}
	ending, rest := trimmed[i+1:], strings.TrimRight(trimmed[:i], " (")
	switch {
	case ending == "swp" || ending == "swo": // Vim also puts a dot in front
		if bare := strings.TrimPrefix(rest, "."); h.isFileName(bare) {
			return bare
		}
		return rest
	case h.backups[strings.TrimRight(ending, "0123456789")], strings.Trim(ending, "0123456789") == "":
		return rest
	}
	return ""
}

func (h *homes) isFileName(base string) bool {
	ext := extension(base)
	if h.files[base] || h.extensions[ext] || h.keyExtensions[ext] || IsDotenv(base) {
		return true
	}
	for _, key := range []string{"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"} {
		if strings.HasPrefix(base, key) || strings.HasSuffix(base, key[2:]) {
			return true
		}
	}
	if ext != "" && base != "."+ext && !h.settings[ext] {
		return false
	}
	// What is left is a file of settings, or one with no extension, named for what it holds.
	stem := strings.TrimSuffix(base, "."+ext)
	if h.extensions[extension(stem)] {
		return true // such as prod.tfvars.json
	}
	words := wordsOf(stem, make([]string, 0, usualWords))
	for i, word := range words {
		pair := word
		if i > 0 {
			pair = words[i-1] + word
		}
		if ext != "" && h.words[word] || h.words[pair] && (ext != "" || len(words) <= 2 && word != "secrets" && word != "secret") ||
			word == "kubeconfig" || ext == "json" && (pair == "sakey" || strings.HasPrefix(pair, "serviceaccount")) ||
			ext == "csv" && strings.HasSuffix(pair, "accesskeys") {
			return true
		}
	}
	return false
}

// IsDotenv reports whether a file is named as files of NAME=value lines are.
func IsDotenv(name string) bool {
	base := strings.ToLower(path.Base(name))
	rest, isEnv := strings.CutPrefix(base, ".env")
	return isEnv && (rest == "" || isSeparator(rune(rest[0]))) || strings.HasSuffix(base, ".env") || base == ".dev.vars" || base == ".flaskenv"
}

// IsReadByName reports whether a file is a secret that programs look for under its name or in
// its folder, such as .env or .ssh/config. Making one can change what they do. Any other secret,
// such as server.key or .env.bak, is read only by a program that is told of it.
func IsReadByName(name string) bool {
	h, name := usual(), strings.ToLower(name)
	base := path.Base(name)
	if !h.isFile(name, Unseen) {
		return false
	}
	if h.isFile(path.Dir(name)+"/plain", Unseen) || h.nested[path.Base(path.Dir(name))+"/"+base] || isSystemSecret(name) {
		return true
	}
	if mode, isEnv := strings.CutPrefix(strings.TrimSuffix(base, ".local"), ".env"); isEnv && h.usualModes[mode+"."] {
		return true
	}
	return h.files[base] || strings.Contains(base, ".auto.tfvars") || strings.HasPrefix(base, "terraform.tf")
}

// IsSecretName reports whether the built-in list makes a file a secret for its name.
func IsSecretName(name string) bool { return usual().isFile(strings.ToLower(name), Unseen) }
