package rt

var symRequire = Intern("require")

// Autoload says that the first use of a constant requires a feature. It does nothing
// if k has the constant already.
func (c *Call) Autoload(k *Class, name *Symbol, feature string) {
	if c.in.OwnConstant(k, name) != nil {
		return
	}
	c.reopen(k)
	c.in.charge(methodSize + len(feature))
	c.in.storeConstant(k, Constant{Name: name, Feature: feature})
}

// Autoload declares a constant whose first use requires a library.
func (d Definer) Autoload(name, feature string) {
	d.storeConstant(&Constant{Name: Intern(name), Feature: feature})
}

// RunAutoload requires the feature of a constant that owner holds. The constant is
// absent meanwhile, so that the feature can define it, and waits again if that fails.
func (c *Call) RunAutoload(owner *Class, constant *Constant) {
	in, loaded := c.in, false
	in.removeConstant(owner, constant.Name)
	defer func() {
		switch now := in.OwnConstant(owner, constant.Name); {
		case now == nil && !loaded:
			in.storeConstant(owner, *constant)
		case now != nil && constant.Private:
			now.Private = true
		}
	}()
	c.Send(in.Main(), symRequire, c.NewString(constant.Feature))
	loaded = true
}
