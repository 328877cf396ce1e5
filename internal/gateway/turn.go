package gateway

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	// roundTripProtocol is the first in which a server asks by returning its
	// question, and the client calls again with the answer.
	roundTripProtocol = "2026-07-28"
	// maxRoundTrips leaves the last of a client's ten rounds for the result.
	maxRoundTrips = 9
	// answerPatience is how long a script waits for a client to call again, which
	// one that has given up never does.
	answerPatience = 30 * time.Minute
	// progressInterval is well inside any client's timeout.
	progressInterval = 500 * time.Millisecond

	questionKey = "approval"
)

// A job is one use of the interpreter, which may outlast the request that began it.
type job struct {
	tool, argument string
	cancel         context.CancelFunc
	questions      chan question
	done           chan struct{}
	result         *sdk.CallToolResult // set before done closes

	// The rest belongs to the request that is attending the job.
	rounds int
	notes  []string
	open   question
	// state is the only way back to a parked job. It is random and works once, so
	// there is nothing in it to tamper with or to replay.
	state  string
	expiry *time.Timer
}

type jobKey struct{}

// inTurn makes a handler that runs work with the interpreter to itself.
func (c *conversation) inTurn(work func(context.Context, string) (*sdk.CallToolResult, error)) func(context.Context, *sdk.CallToolRequest, string) *sdk.CallToolResult {
	return func(ctx context.Context, request *sdk.CallToolRequest, argument string) *sdk.CallToolResult {
		if request.Params.RequestState != "" {
			return c.resume(ctx, request, argument)
		}
		// A client that moves on has given up on its question.
		c.abandon(c.unpark(func(*job) bool { return true }))
		select {
		case c.turn <- struct{}{}:
		case <-ctx.Done():
			return failure(ctx.Err())
		}
		j := &job{tool: request.Params.Name, argument: argument, questions: make(chan question), done: make(chan struct{})}
		if earlier := c.takeOrphan(); earlier != "" {
			j.notes = append(j.notes, "The previous script was stopped before its result was delivered. It ended thus:\n\n"+earlier)
		}
		var running context.Context
		running, j.cancel = context.WithCancel(context.WithValue(c.ctx, jobKey{}, j))
		go func() {
			var err error
			if j.result, err = work(running, argument); err != nil {
				j.result = failure(err)
			}
			j.cancel()
			close(j.done)
			<-c.turn
		}()
		return c.attend(ctx, request, j)
	}
}

func (c *conversation) resume(ctx context.Context, request *sdk.CallToolRequest, argument string) *sdk.CallToolResult {
	j := c.unpark(func(j *job) bool {
		return subtle.ConstantTimeCompare([]byte(j.state), []byte(request.Params.RequestState)) == 1 && j.tool == request.Params.Name && j.argument == argument
	})
	if j == nil {
		return failure(errors.New("no script is waiting for that answer: its question has expired, was answered, or belongs to another call"))
	}
	answer, _ := request.Params.InputResponses[questionKey].(*sdk.ElicitResult)
	j.open.answer <- answer
	return c.attend(ctx, request, j)
}

// attend waits for a job's result, and puts its questions to the client.
func (c *conversation) attend(ctx context.Context, request *sdk.CallToolRequest, j *job) *sdk.CallToolResult {
	for {
		select {
		case <-j.done:
			return withNotes(j.result, j.notes)
		case <-ctx.Done():
			c.abandon(j)
			return failure(ctx.Err())
		case q := <-j.questions:
			var answer *sdk.ElicitResult
			var err error
			switch {
			case !canAsk(request.ClientCapabilities()):
				err = errors.New("this client cannot ask one")
			case request.ProtocolVersion() < roundTripProtocol:
				answer, err = request.Session.Elicit(ctx, q.form)
			case j.rounds == maxRoundTrips:
				err = errors.New("a client asks at most nine times in one script: do the rest in another")
			default:
				return c.park(j, q)
			}
			if err != nil {
				j.note("A call was rejected because it needs a person's approval, and " + err.Error() + ". " + q.advice)
			}
			q.answer <- answer
		}
	}
}

func canAsk(c *sdk.ClientCapabilities) bool {
	return c != nil && c.Elicitation != nil && (c.Elicitation.Form != nil || c.Elicitation.URL == nil)
}

// park leaves the script waiting, and gives the result that carries its question.
func (c *conversation) park(j *job, q question) *sdk.CallToolResult {
	c.mu.Lock()
	defer c.mu.Unlock()
	j.rounds, j.open, j.state, c.parked = j.rounds+1, q, rand.Text(), j
	j.expiry = time.AfterFunc(answerPatience, func() { c.abandon(c.unpark(func(parked *job) bool { return parked == j })) })
	return &sdk.CallToolResult{InputRequests: sdk.InputRequestMap{questionKey: q.form}, RequestState: j.state}
}

// unpark takes the parked job, if there is one and it is the one meant.
func (c *conversation) unpark(meant func(*job) bool) *job {
	c.mu.Lock()
	defer c.mu.Unlock()
	j := c.parked
	if j == nil || !meant(j) {
		return nil
	}
	j.expiry.Stop()
	c.parked = nil
	return j
}

// abandon stops a job, which may be nil. The next is told what a script had done.
func (c *conversation) abandon(j *job) {
	if j == nil {
		return
	}
	if j.tool == "run_ruby" {
		c.mu.Lock()
		c.orphan = j
		c.mu.Unlock()
	}
	j.cancel()
}

func (c *conversation) takeOrphan() string {
	c.mu.Lock()
	j := c.orphan
	c.orphan = nil
	c.mu.Unlock()
	if j == nil {
		return ""
	}
	<-j.done
	return j.result.Content[0].(*sdk.TextContent).Text
}

// reportProgress tells a client that asked for it how long the call has taken. It
// says nothing of what the script is doing, which could spell out a secret.
func reportProgress(ctx context.Context, request *sdk.CallToolRequest) (stop func()) {
	token := request.Params.GetProgressToken()
	if token == nil {
		return func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	var reporting sync.WaitGroup
	reporting.Go(func() {
		start, ticks := time.Now(), time.Tick(progressInterval)
		for {
			select {
			case <-ctx.Done():
				return
			case <-ticks:
			}
			elapsed := time.Since(start)
			_ = request.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ // a client that has left ends ctx
				ProgressToken: token, Progress: elapsed.Seconds(), Message: "Running for " + elapsed.Round(time.Second/10).String(),
			})
		}
	})
	return func() {
		cancel()
		reporting.Wait()
	}
}
