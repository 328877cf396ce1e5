package digest

import (
	"crypto/hmac"
	"encoding/base64"
	"hash"
	"slices"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/sealed"
)

// sealedForms writes a sealed sum as each of forms writes a plain one.
var sealedForms = map[string]sealed.Coder{"hexdigest": sealed.Hex, "base64digest": sealed.Base64(base64.StdEncoding, 0)}

// sealSums gives sealed forms to the methods of d that sum a text in one call. Start
// returns the hash, and the texts that have gone into it or are to: the last is the message.
func sealSums(d rt.Definer, start func(c *call, self value, args rt.Args) (hash.Hash, []rt.Text)) {
	for _, form := range forms {
		d.Sealed(func(c *call, self value, args rt.Args, _ rt.Func) (value, bool) {
			if !slices.ContainsFunc(args, func(v value) bool { return c.Kind(v) == rt.KindString && c.Interp().IsSealed(v) }) {
				return rt.Nil, false
			}
			h, texts := start(c, self, args)
			message := texts[len(texts)-1]
			c.Charge(message.Size())
			c.Step(1 + message.Size()/64)
			all := message.Bytes()
			h.Write(all)
			sum := rt.Piece{Bytes: string(h.Sum(nil)), Label: slices.Concat(texts...).Label(c), Size: h.Size(), OneWay: true, Derived: true}
			h.Write(all[len(all):cap(all)]) // so that the time depends on the size alone
			h.Reset()
			if code := sealedForms[form.name]; code != nil {
				return c.NewText(rt.Text{code(c, sum)}, rt.USASCII), true
			}
			return c.NewText(rt.Text{sum}, rt.Binary), true
		}, form.name)
	}
}

func defineSealed(b *rt.Builder) {
	b.Class(module).Sealed(sealed.OfArgument(rt.USASCII, sealed.Hex), "hexencode")
	sealSums(b.Class(digestClass).Static(), func(c *call, self value, args rt.Args) (hash.Hash, []rt.Text) {
		return hashOf(c, c.New(c.Class(self), args[1:]...)), []rt.Text{c.TextOf(args[0])}
	})
	sealSums(b.Class(instance), func(c *call, self value, args rt.Args) (hash.Hash, []rt.Text) {
		return hashOf(c, reset(c, self, nil)), []rt.Text{c.TextOf(args[0])}
	})
}

func sealHMAC(mac rt.Definer) {
	sealSums(mac.Static(), func(c *call, _ value, args rt.Args) (hash.Hash, []rt.Text) {
		a, key, message := algorithmOf(c, args[0]), c.TextOf(args[1]), c.TextOf(args[2])
		c.Charge(key.Size())
		c.Step(1 + key.Size()/64)
		return hmac.New(algorithms[a].make, key.Bytes()), []rt.Text{key, message}
	})
}
