package digest

import (
	"crypto/hmac"
	"encoding/base64"
	"hash"
	"slices"

	"github.com/adjutant/adjutant/internal/gate"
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
			sum := sealedSum(h, slices.Concat(texts...).Label(c))
			h.Write(all[len(all):cap(all)]) // so that the time depends on the size alone
			h.Reset()
			return written(c, form.name, sum), true
		}, form.name)
	}
}

func sealedSum(h hash.Hash, l gate.Label) rt.Piece {
	return rt.Piece{Bytes: string(h.Sum(nil)), Label: l, Size: h.Size(), OneWay: true, Derived: true}
}

func written(c *call, form string, sum rt.Piece) value {
	if code := sealedForms[form]; code != nil {
		return c.NewText(rt.Text{code(c, sum)}, rt.USASCII)
	}
	return c.NewText(rt.Text{sum}, rt.Binary)
}

// sealStream gives sealed forms to the methods of d that take a text in parts, and sum what they have taken.
func sealStream(d rt.Definer) {
	d.Sealed(func(c *call, self value, args rt.Args, _ rt.Func) (value, bool) {
		s := rt.Read[state](c, self)
		if s.hash == nil || c.Kind(args[0]) != rt.KindString || s.secret == 0 && !c.Interp().IsSealed(args[0]) {
			return rt.Nil, false
		}
		text := c.TextOf(args[0])
		c.Mutate(self)
		c.Charge(text.Size())
		c.Step(1 + text.Size()/64)
		all := text.Bytes()
		s.hash.Write(all)
		algorithms[s.algorithm].make().Write(all[len(all):cap(all)]) // so that the time depends on the size alone
		s.secret = c.Interp().Labels.Join(s.secret, text.Label(c))
		return self, true
	}, "update")
	for _, form := range forms {
		d.Sealed(func(c *call, self value, args rt.Args, _ rt.Func) (value, bool) {
			s := rt.Read[state](c, self)
			if len(args) > 0 || c.Interp().Gate.Sealed(s.secret) == 0 {
				return rt.Nil, false
			}
			return written(c, form.name, sealedSum(s.hash, s.secret)), true
		}, form.name)
	}
}

func defineSealed(b *rt.Builder) {
	sealStream(b.Class(instance))
	b.Class(module).Sealed(sealed.OfArgument(rt.USASCII, sealed.Hex), "hexencode")
	sealSums(b.Class(digestClass).Static(), func(c *call, self value, args rt.Args) (hash.Hash, []rt.Text) {
		return hashOf(c, c.New(c.Class(self), args[1:]...)), []rt.Text{c.TextOf(args[0])}
	})
	sealSums(b.Class(instance), func(c *call, self value, args rt.Args) (hash.Hash, []rt.Text) {
		return hashOf(c, reset(c, self, nil)), []rt.Text{c.TextOf(args[0])}
	})
}

func sealHMAC(mac rt.Definer) {
	sealStream(mac)
	mac.Sealed(func(c *call, self value, args rt.Args, _ rt.Func) (value, bool) {
		key, isSealed := c.SealedText(args[0])
		if isSealed {
			a := algorithmOf(c, args[1])
			*rt.Write[state](c, self) = state{keyedBy(c, a, key), a, key.Label(c)}
		}
		return rt.Nil, isSealed
	}, "initialize")
	sealSums(mac.Static(), func(c *call, _ value, args rt.Args) (hash.Hash, []rt.Text) {
		a, key, message := algorithmOf(c, args[0]), c.TextOf(args[1]), c.TextOf(args[2])
		return keyedBy(c, a, key), []rt.Text{key, message}
	})
}

func keyedBy(c *call, a algorithm, key rt.Text) hash.Hash {
	c.Charge(key.Size())
	c.Step(1 + key.Size()/64)
	return hmac.New(algorithms[a].make, key.Bytes())
}
