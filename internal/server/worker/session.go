package worker

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/ahead"
	"github.com/adjutant/adjutant/internal/data"
)

// A session is the one interpreter of a worker.
type session struct {
	parent  *parent
	in      *adjutant.Interpreter
	world   *world
	modules *modules
	job     *Job
	asked   *Ask
	// loss is what the script's author must be told if the agent's variables could not be restored.
	loss string
}

func (s *session) run(job *Job) *Outcome {
	s.job, s.asked, s.loss = job, nil, ""
	result, err := s.evaluate(ahead.Only(context.Background(), func(r ifc.Request) bool { return toolGranted(job.GrantedTools, r) }))
	if result == nil {
		return &Outcome{Failure: err.Error()}
	}
	s.world.flush()
	o := &Outcome{Ask: s.asked}
	if result.Status != adjutant.StatusPaused {
		o.Ask = nil
	}
	result.Stderr = s.loss + result.Stderr
	if o.State, err = s.save(); err != nil {
		o.Ask, o.Unkept = nil, err.Error()
		failUnkept(result, err)
	}
	o.Status = string(result.Status)
	o.Control, o.Written = s.world.changedLabels()
	if o.Result, err = json.Marshal(result); err != nil || len(o.Result) > MaxState {
		result.Value = nil
		o.Result = data.JSON(result)
	}
	return o
}

func (s *session) evaluate(ctx context.Context) (*adjutant.Result, error) {
	job := s.job
	if s.in == nil && job.Answer != nil {
		journal, err := s.open(job.Policy, job.State)
		if err != nil {
			return nil, err
		}
		return s.in.Resume(ctx, journal)
	}
	if s.in == nil {
		if err := s.restore(ctx); err != nil {
			return nil, err
		}
	}
	s.world.begin()
	if err := s.modules.update(revision{Actions: job.Actions, Tools: job.Tools}); err != nil {
		return nil, err
	}
	if err := s.raise(job.Control); err != nil {
		return nil, err
	}
	return s.in.Eval(ctx, job.Name, job.Code)
}

// open makes the interpreter, with the modules of a stored one, and returns that one's journal.
func (s *session) open(policyText string, stored []byte) (*adjutant.Journal, error) {
	policy, err := ParsePolicy(policyText, func(ctx context.Context, name string) (document map[string]any, err error) {
		err = s.parent.ask(ctx, &Request{Facts: name}, &document)
		return document, err
	})
	if err != nil {
		return nil, err
	}
	s.world = &world{session: s}
	if s.world.bindings, err = bindingsOf(policy); err != nil {
		return nil, err
	}
	s.in, err = adjutant.New(adjutant.Config{
		Policy: policy, Decide: s.decide, Effects: s.world, Audit: s.world, Limits: limitsWithin(policy.Limits(), s.job.Ceiling), LookAhead: true,
	})
	if err != nil {
		return nil, err
	}
	s.modules = newModules(s.in, policy, s.world)
	if stored == nil {
		return nil, nil
	}
	saved, err := readState(stored)
	if err != nil {
		return nil, err
	}
	if err := s.modules.restore(saved.Modules); err != nil {
		return nil, err
	}
	return adjutant.OpenJournal(saved.Journal, nil)
}

// ParsePolicy reads an owner's policy, whose guards name resources as their facts.
func ParsePolicy(text string, document func(ctx context.Context, name string) (map[string]any, error)) (*ifc.Policy, error) {
	return ifc.ParseHostedPolicy("policy", []byte(text), Workspace, func(name string) ifc.FactsFunc {
		return func(ctx context.Context) (map[string]any, error) {
			facts, err := document(ctx, name)
			return data.Numbers(facts), err
		}
	})
}

func limitsWithin(asked, ceiling ifc.Limits) ifc.Limits {
	usual := adjutant.DefaultLimits()
	return ifc.Limits{
		Timeout:       min(cmp.Or(asked.Timeout, usual.Timeout), ceiling.Timeout),
		MaxMemory:     min(cmp.Or(asked.MaxMemory, usual.MaxMemory), ceiling.MaxMemory),
		MaxOutput:     min(cmp.Or(asked.MaxOutput, usual.MaxOutput), ceiling.MaxOutput),
		MaxCalls:      min(cmp.Or(asked.MaxCalls, usual.MaxCalls), ceiling.MaxCalls),
		MaxDepth:      min(cmp.Or(asked.MaxDepth, usual.MaxDepth), usual.MaxDepth),
		MaxThreads:    min(cmp.Or(asked.MaxThreads, usual.MaxThreads), usual.MaxThreads),
		MaxConcurrent: min(cmp.Or(asked.MaxConcurrent, usual.MaxConcurrent), usual.MaxConcurrent),
		MaxPerServer:  min(cmp.Or(asked.MaxPerServer, usual.MaxPerServer), usual.MaxConcurrent),
	}
}

// raise adds the origins that the interpreter does not know its author to have seen.
func (s *session) raise(origins []ifc.Provenance) error {
	known := map[ifc.Provenance]bool{}
	for _, origin := range s.in.Shown() {
		known[origin] = true
	}
	return s.in.Raise(slices.DeleteFunc(origins, func(origin ifc.Provenance) bool { return known[origin] })...)
}

// decide answers the one ask that a person has seen, and pauses at any other.
func (s *session) decide(_ context.Context, r ifc.Request) ifc.Decision {
	ask, answer := NewAsk(r), s.job.Answer
	s.job.Answer = nil
	switch {
	case !toolGranted(s.job.GrantedTools, r):
		return ifc.Decision{By: "(the run's grant does not list the tool)"}
	case ask == nil:
		return TooLargeToShow
	case answer == nil || answer.Digest != ask.Digest:
		s.asked = ask
		return ifc.Decision{Answer: ifc.Later}
	case answer.Allow:
		return ifc.Decision{Answer: ifc.Once, By: answer.By}
	}
	return ifc.Decision{By: answer.By}
}
