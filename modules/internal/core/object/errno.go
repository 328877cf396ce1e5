package object

import (
	"cmp"
	"strconv"
	"sync"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/vm/effect"
)

var (
	errnoModule = rt.NewModule(rt.ObjectClass, "Errno")

	errnoClasses = sync.OnceValue(func() map[effect.Code]*rt.Class {
		classes := map[effect.Code]*rt.Class{}
		for _, code := range effect.Errnos() {
			classes[code] = rt.NewClass(errnoModule, string(code), rt.SystemCallError)
		}
		return classes
	})

	fieldErrno = rt.Intern("errno")
	symErrno   = rt.Intern("Errno")
)

// ErrnoClass is the class Errno::CODE, or nil for a code that has none.
func ErrnoClass(code effect.Code) *rt.Class { return errnoClasses()[code] }

// NewErrno makes the exception for a code. Its message is the code's own text and
// then suffix, such as " @ rb_sysopen - notes.txt".
func NewErrno(c *call, code effect.Code, suffix string) value {
	number, text := code.Errno()
	exception := c.NewError(cmp.Or(ErrnoClass(code), rt.SystemCallError), "%s", text+suffix)
	c.SetIvar(exception, fieldErrno, rt.Int(number))
	return exception
}

func defineErrno(b *rt.Builder) {
	for _, code := range effect.Errnos() {
		number, _ := code.Errno()
		b.Class(ErrnoClass(code)).Const("Errno", rt.Int(number))
	}
	b.Class(errnoModule).Const("EWOULDBLOCK", ErrnoClass(effect.EAGAIN).Value())
	b.Class(errnoModule).Const("ENOTSUP", ErrnoClass(effect.EOPNOTSUPP).Value())
	base := b.Class(rt.SystemCallError)
	base.Def("initialize(*arguments)", systemCallInitialize)
	base.Def("errno() -> Integer", field(fieldErrno))
	base.Static().Def("===(value)", func(c *call, self value, args arguments) value {
		k := c.Class(self)
		if is := c.IsA(args[0], k); is || k == rt.SystemCallError {
			return rt.Bool(is)
		}
		number, ok := c.TrySend(args[0], fieldErrno)
		return rt.Bool(ok && c.Equal(number, c.Const(k, symErrno)))
	})
}

func systemCallInitialize(c *call, self value, args arguments) value {
	class, detail := c.ClassOf(self), args.At(0)
	var number, function value
	if class == rt.SystemCallError {
		c.CheckArity(len(args), 1, 3)
		number, function = args.At(1), args.At(2)
		if len(args) == 1 && c.Kind(detail) == rt.KindInt {
			detail, number = rt.Nil, detail
		}
	} else {
		c.CheckArity(len(args), 0, 2)
		number, function = c.Const(class, symErrno), args.At(1)
	}
	message := "unknown error"
	if !c.IsNil(number) {
		wanted := c.Int(number)
		message = "Unknown error " + strconv.Itoa(wanted)
		for _, code := range effect.Errnos() {
			if n, text := code.Errno(); n == wanted {
				message = text
				if c.DispatchClass(self) == rt.SystemCallError {
					c.Mutate(self)
					c.Adopt(self, ErrnoClass(code))
				}
			}
		}
	}
	if !c.IsNil(detail) {
		if !c.IsNil(function) {
			message += " @ " + c.ToS(function).Text()
		}
		message += " - " + c.Str(detail)
	}
	c.SetIvar(self, fieldErrno, number)
	return exceptionInitialize(c, self, arguments{c.NewString(message)})
}
