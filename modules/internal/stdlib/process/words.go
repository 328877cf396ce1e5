package process

import (
	"slices"
	"strings"
)

// A redirection is one of the few that need no shell, and how it is carried out.
type redirection struct {
	text  string
	apply func(*invocation)
}

var redirections = []redirection{
	{"2>&1", func(i *invocation) { i.stderr = i.stdout; i.merged = !i.stdout.discard }},
	{"2>/dev/null", func(i *invocation) { i.stderr = sink{discard: true} }},
	{"2> /dev/null", func(i *invocation) { i.stderr = sink{discard: true} }},
	{">/dev/null", func(i *invocation) { i.stdout = sink{discard: true} }},
	{"> /dev/null", func(i *invocation) { i.stdout = sink{discard: true} }},
}

// shellWords lists what only a shell can run as a command's first word.
const shellWords = "! . : alias bg break case cd command continue eval exec exit export fg for hash if jobs read " +
	"readonly return set shift source times trap type ulimit umask unalias unset until wait while"

// splitCommand splits a command line as a shell would. It reports false if the
// line needs more of a shell than quotes, backslashes and the redirections above.
func splitCommand(line string) (words []string, redirects []redirection, ok bool) {
	for line = strings.Trim(line, " \t\n"); line != ""; line = strings.TrimLeft(line, " \t") {
		i := slices.IndexFunc(redirections, func(r redirection) bool {
			rest, found := strings.CutPrefix(line, r.text)
			return found && (rest == "" || rest[0] == ' ')
		})
		if i >= 0 {
			// After 2>&1, sending stdout elsewhere would have to part the two again.
			if slices.ContainsFunc(redirects, func(r redirection) bool { return r.text == "2>&1" }) {
				return nil, nil, false
			}
			redirects, line = append(redirects, redirections[i]), line[len(redirections[i].text):]
			continue
		}
		var word string
		if word, line, ok = cutWord(line); !ok {
			return nil, nil, false
		}
		words = append(words, word)
	}
	if len(words) == 0 {
		return []string{""}, nil, len(redirects) == 0
	}
	return words, redirects, !strings.Contains(words[0], "=") && !slices.Contains(strings.Fields(shellWords), words[0])
}

func cutWord(line string) (word, rest string, ok bool) {
	if line[0] == '#' || line[0] == '~' {
		return "", "", false
	}
	var out strings.Builder
	var quote byte
	for i := 0; i < len(line); i++ {
		switch b := line[i]; {
		case quote != 0 && b == quote:
			quote = 0
		case quote == '\'':
			out.WriteByte(b)
		case b == '\\':
			if i++; i == len(line) || line[i] == '\n' {
				return "", "", false
			}
			if quote == '"' && !strings.ContainsRune("$`\"\\", rune(line[i])) {
				out.WriteByte(b)
			}
			out.WriteByte(line[i])
		case b == '$' || b == '`', quote == 0 && strings.IndexByte("*?[{<>()&|;\n", b) >= 0:
			return "", "", false
		case quote == 0 && (b == '\'' || b == '"'):
			quote = b
		case quote == 0 && (b == ' ' || b == '\t'):
			return out.String(), line[i:], true
		default:
			out.WriteByte(b)
		}
	}
	return out.String(), "", quote == 0
}
