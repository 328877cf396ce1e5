package main

import (
	"errors"
	"fmt"

	"github.com/adjutant/adjutant"
)

type rehearseCommand struct {
	runFlags
	keyFlag
	Out string `help:"Keep the plan in this file, for adjutant apply." placeholder:"PLAN"`
	scriptArgs
}

func (r *rehearseCommand) Help() string {
	return `Example:

	adjutant rehearse --allow-read . --allow-write . --out ../tidy.plan tidy.rb
	adjutant apply --allow-read . --allow-write . ../tidy.plan`
}

func (r *rehearseCommand) Run() error {
	name, source, args, err := r.script()
	if err != nil {
		return err
	}
	file, err := r.sealed(r.Out, &r.runFlags)
	if err != nil {
		return err
	}
	config := r.config(args)
	config.Journal = true
	s, err := r.open(config)
	if err != nil {
		return err
	}
	ctx, stop := interruptible()
	defer stop()
	if _, result, err := s.prepare(ctx, name, source); result != nil || err != nil {
		return s.conclude(result, err)
	}
	plan, err := s.Rehearse(ctx, name, source)
	if err == nil && file.name != "" {
		err = file.save(plan.Seal)
	}
	if err = errors.Join(err, s.close()); err != nil {
		return err
	}
	if r.JSON {
		err = printJSONLine(plan)
	} else {
		_, err = fmt.Print(plan.Text())
	}
	if err != nil {
		return err
	}
	return statusOf(plan.Result)
}

type applyCommand struct {
	runFlags
	keyFlag
	Plan string `arg:"" help:"The plan, from adjutant rehearse --out."`
}

func (a *applyCommand) Help() string {
	return "Give the policy and grants that the rehearsal had. Nothing is done if the plan was edited, fails, or has been applied, or if what it read has changed."
}

// openPlan reads the plan, and starts a session for it.
func (a *applyCommand) openPlan() (*session, *adjutant.Plan, error) {
	if err := a.noReview(); err != nil {
		return nil, nil, err
	}
	file, err := a.sealed(a.Plan, &a.runFlags)
	if err != nil {
		return nil, nil, err
	}
	sealed, err := readAtMost(file.name, maxSealedBytes)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot read the plan: %w", err)
	}
	plan, err := adjutant.OpenPlan(sealed, file.key)
	if err != nil {
		return nil, nil, refused(err)
	}
	s, err := a.open(adjutant.Config{Journal: true})
	return s, plan, err
}

func (a *applyCommand) Run() error {
	s, plan, err := a.openPlan()
	if err != nil {
		return err
	}
	ctx, stop := interruptible()
	defer stop()
	result, err := s.Apply(ctx, plan)
	if result == nil {
		err = refused(err)
	}
	return s.conclude(result, err)
}
