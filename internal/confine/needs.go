package confine

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// installed names the parts of an installation, such as /usr or a Python
// environment, that hold programs and what they load.
var installed = strings.Fields("bin sbin lib lib32 lib64 libx32 libexec include share ssl pyvenv.cfg")

// systemFiles are the settings and devices that ordinary programs read as they
// start. The rest of /etc needs a grant.
const systemFiles = `
/etc/ld.so.* /etc/ld-musl-* /etc/alternatives /etc/passwd /etc/group /etc/nsswitch.conf
/etc/localtime /etc/timezone /etc/locale.alias /etc/locale.conf /etc/terminfo /etc/inputrc /etc/os-release
/etc/debian_version /etc/lsb-release /etc/mime.types /etc/magic /etc/fonts /etc/papersize /etc/xml
/etc/hosts /etc/host.conf /etc/resolv.conf /etc/gai.conf /etc/services /etc/protocols
/etc/ssl/certs /etc/ssl/cert.pem /etc/ssl/openssl.cnf /etc/pki/tls/certs /etc/pki/tls/openssl.cnf /etc/pki/ca-trust
/etc/ca-certificates /etc/crypto-policies /etc/gnutls /etc/wgetrc
/etc/gitconfig /etc/gitattributes /etc/python* /etc/perl /etc/java-* /etc/ImageMagick-* /etc/groff /etc/ghostscript
/var/cache/fontconfig /nix/store /gnu/store /home/linuxbrew/.linuxbrew/Cellar
/proc/cpuinfo /proc/meminfo /proc/stat /proc/loadavg /proc/uptime /proc/version /proc/filesystems
/proc/sys/vm /proc/sys/crypto /proc/sys/kernel/osrelease /proc/sys/kernel/ngroups_max /proc/sys/kernel/random/uuid
/sys/devices/system/cpu /sys/devices/system/node /sys/fs/cgroup /sys/kernel/mm/transparent_hugepage
/System/Library /System/Volumes/Preboot/Cryptexes /Library/Apple /Library/Developer /Library/Frameworks
/Applications/Xcode.app /opt/homebrew/Cellar /opt/homebrew/opt /usr/local/Cellar /usr/local/opt
/var/db/timezone /var/db/dyld`

// devices may be read and written. None of them holds anything.
var devices = []string{"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"}

var systemNeeds = sync.OnceValue(func() (paths []string) {
	patterns := strings.Fields(systemFiles)
	for _, part := range installed {
		patterns = append(patterns, "/"+part, "/usr/"+part, "/usr/local/"+part)
	}
	for _, pattern := range patterns {
		if pattern == "/share" { // a network drive, more often than not
			continue
		}
		found, _ := filepath.Glob(pattern) // the patterns are well formed
		for _, p := range found {
			paths = append(paths, canonical(p))
		}
	}
	return paths
})

// canonical follows the links in a path that exists.
func canonical(p string) string {
	if resolved, err := filepath.EvalSymlinks(p); err == nil {
		return resolved
	}
	return p
}

// needs returns what a program may read with no grant: the system's files, the
// program, and the installations on the host's PATH. A link that scripts can
// change leads to none of them.
func needs(program string, writable pathSet) pathSet {
	all := newPathSet(systemNeeds())
	home, _ := os.UserHomeDir()
	home = canonical(home)
	program = canonical(program)
	all[program] = true
	for _, written := range append(filepath.SplitList(os.Getenv("PATH")), filepath.Dir(program)) {
		dir := canonical(written)
		parent, name := filepath.Dir(dir), filepath.Base(dir)
		switch {
		case !filepath.IsAbs(written), all.holds(dir), dir != written && writable.holds(written), pathSet{dir: true}.holds(home):
		case !slices.Contains([]string{"bin", "sbin", "shims"}, name):
			if dir != filepath.Dir(program) {
				all[dir] = true
			}
		case pathSet{parent: true}.holds(home), dir == filepath.Dir(program) && writable.holds(dir):
			all[dir] = true
		case parent == filepath.Join(home, ".local"): // its share folder is the user's data
			all[dir], all[filepath.Join(parent, "lib")] = true, true
		default:
			parts := installed
			if name == "shims" { // of a version manager
				parts = strings.Fields("shims bin libexec lib plugins version versions installs pyenv.d rbenv.d")
			}
			for _, part := range parts {
				all[filepath.Join(parent, part)] = true
			}
		}
	}
	return all
}

// settings returns the user's files without which git cannot commit. Unlike
// needs, they are searched for secrets.
func settings(writable pathSet) (paths []string) {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil
	}
	for _, name := range strings.Fields(".gitconfig .gitignore .gitignore_global .config/git/config .config/git/ignore .config/git/attributes") {
		if p := filepath.Join(canonical(home), name); writable.holds(p) {
			paths = append(paths, p)
		} else {
			paths = append(paths, canonical(p))
		}
	}
	return paths
}
