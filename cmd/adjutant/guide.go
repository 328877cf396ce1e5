package main

import (
	"fmt"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
)

type guideCommand struct {
	policyFlags
	limitFlags
}

func (g *guideCommand) Help() string {
	return `Example:

	adjutant guide --policy policy.yaml > prompt.md`
}

func (g *guideCommand) Run() error {
	policy, err := g.load()
	if err != nil {
		return err
	}
	in, err := newInterpreter(adjutant.Config{Policy: policy, LoadPath: g.LoadPath, Limits: g.limits(), Decide: answerAlways(ifc.Decision{})})
	if err != nil {
		return err
	}
	page, err := in.Guide()
	if err == nil {
		_, err = fmt.Print(page)
	}
	return err
}
