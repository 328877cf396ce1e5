package rt

import "fmt"

// WarningModule is Warning, through which all warnings go.
var WarningModule = NewModule(ObjectClass, "Warning")

var (
	symVerbose    = Intern("$VERBOSE")
	symWarn       = Intern("warn")
	symCategory   = Intern("[]")
	symDeprecated = Intern("deprecated")
)

// Warn gives one of Ruby's own warnings, with its place. A library's Ruby gets none.
func (c *Call) Warn(message string) {
	if frame := c.Caller(); frame == nil || !frame.Code.Library {
		site := c.in.Site()
		c.warnAt(site.File, site.Line, message)
	}
}

// WarnDeprecated is Warn for a script that has set Warning[:deprecated].
func (c *Call) WarnDeprecated(message string) {
	if c.Truthy(c.Send(WarningModule.Value(), symCategory, symDeprecated.Value())) {
		c.Warn(message)
	}
}

// Verbose reports whether $VERBOSE asks for the lesser warnings too.
func (c *Call) Verbose() bool { return c.Truthy(c.Global(symVerbose)) }

func (c *Call) warnAt(file string, line int, message string) {
	if !c.IsNil(c.Global(symVerbose)) {
		c.Send(WarningModule.Value(), symWarn, c.NewString(fmt.Sprintf("%s:%d: warning: %s\n", file, line, message)))
	}
}

// WarnUnusedBlock warns if the call has a block as well as the argument that stands in for one.
func (c *Call) WarnUnusedBlock(args Args) {
	if len(args) > 0 && c.HasBlock() {
		c.Warn("given block not used")
	}
}

// WarnUnusedDefault warns if the call has a block as well as a default, its second argument.
func (c *Call) WarnUnusedDefault(args Args) {
	if len(args) > 1 && c.HasBlock() {
		c.Warn("block supersedes default value argument")
	}
}
