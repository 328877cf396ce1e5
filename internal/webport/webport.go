// Package webport says which port a URL reaches, so that all who judge one agree.
package webport

import (
	"cmp"
	"net/url"
)

// Of is a URL's own port, or else that of http or https. For any other scheme it may be empty.
func Of(u *url.URL) string {
	return cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme])
}
