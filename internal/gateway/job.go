package gateway

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/adjutant/adjutant/internal/upstream/session"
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
	// requestPatience is how long a request waits for an answer at the terminal. It is
	// inside the 60 seconds after which most clients give up.
	requestPatience = 45 * time.Second
	maxNotes        = 4

	questionKey = "approval"
	waitTool    = "wait_for_approval"
)

const waitingText = "The script is waiting for the user's answer, and this client cannot show the question. " +
	"Tell the user to run `adjutant approvals` in a terminal of their own and to answer it there; you cannot answer it. " +
	"Then call " + waitTool + " for the result. Running another script stops this one where it is."

// A job is one use of the interpreter, which may outlast the request that began it.
type job struct {
	*conversation
	tool     string
	given    arguments
	protocol string
	// clientAsks says that questions go through the client, and not to the terminal.
	clientAsks bool
	stop       context.CancelFunc
	// questions carries those for the client, and posted says that one is at the terminal.
	questions chan question
	posted    chan struct{}
	// waiting counts the questions at the terminal that the model may be told of.
	waiting atomic.Int32
	// deserted closes when the client has moved on, and no question will be answered.
	deserted chan struct{}
	done     chan struct{}
	result   *sdk.CallToolResult // set before done closes

	noting sync.Mutex
	notes  []string

	// The rest belongs to the request that is attending the job.
	rounds int
	open   question
	// state is the only way back to a job that is parked at the client. It is random and
	// works once, so there is nothing in it to tamper with or to replay.
	state  string
	expiry *time.Timer
}

type jobKey struct{}

func jobOf(ctx context.Context) *job { return ctx.Value(jobKey{}).(*job) }

// inTurn makes a handler that runs work with the interpreter to itself.
func inTurn(work func(*conversation, context.Context, arguments) (*sdk.CallToolResult, error)) handler {
	return func(c *conversation, ctx context.Context, request *sdk.CallToolRequest, given arguments) *sdk.CallToolResult {
		same := func(j *job) bool { return j.tool == request.Params.Name && j.given == given }
		if request.Params.RequestState != "" {
			return c.resume(ctx, request, same)
		}
		// A model that sends a waiting script again means that one, and not a second run.
		if j := c.unpark(func(j *job) bool { return !j.clientAsks && same(j) }); j != nil {
			return j.attend(ctx, request, requestPatience)
		}
		// A client that moves on has given up on its question.
		waits := c.nextWait()
		c.abandon(c.unpark(func(*job) bool { return true }))
		select {
		case c.turn <- struct{}{}:
		case <-waits: // the model must get both replies before it can fetch the person
			return textResult("This call did nothing, because of an earlier one. "+waitingText, true)
		case <-ctx.Done():
			return failure(ctx.Err())
		case <-c.ctx.Done():
			return failure(errEnded)
		}
		j := &job{
			conversation: c, tool: request.Params.Name, given: given, protocol: request.ProtocolVersion(), clientAsks: canAsk(request.ClientCapabilities()),
			questions: make(chan question), posted: make(chan struct{}, 1), deserted: make(chan struct{}), done: make(chan struct{}),
		}
		if earlier := c.takeOrphan(); earlier != "" {
			j.note(earlier)
		}
		var running context.Context
		running, j.stop = context.WithCancel(session.WithPerson(context.WithValue(c.ctx, jobKey{}, j), j))
		go func() {
			var err error
			if j.result, err = work(c, running, given); err != nil {
				j.result = failure(err)
			}
			j.stop()
			close(j.done)
			<-c.turn
		}()
		return j.attend(ctx, request, 0)
	}
}

func canAsk(c *sdk.ClientCapabilities) bool {
	return c != nil && c.Elicitation != nil && (c.Elicitation.Form != nil || c.Elicitation.URL == nil)
}

// resume gives a job the answer that the client has come back with.
func (c *conversation) resume(ctx context.Context, request *sdk.CallToolRequest, same func(*job) bool) *sdk.CallToolResult {
	j := c.unpark(func(j *job) bool {
		return subtle.ConstantTimeCompare([]byte(j.state), []byte(request.Params.RequestState)) == 1 && same(j)
	})
	if j == nil {
		return failure(errors.New("no script is waiting for that answer: its question has expired, was answered, or belongs to another call"))
	}
	answer, _ := request.Params.InputResponses[questionKey].(*sdk.ElicitResult)
	j.open.answer <- answer
	return j.attend(ctx, request, 0)
}

// wait attends the job whose question is at the terminal.
func (c *conversation) wait(ctx context.Context, request *sdk.CallToolRequest, _ arguments) *sdk.CallToolResult {
	j := c.unpark(func(j *job) bool { return !j.clientAsks })
	if j == nil {
		return failure(errors.New("no script is waiting for an answer"))
	}
	return j.attend(ctx, request, requestPatience)
}

// attend waits for a job's result, and puts its questions to the client. While one is
// at the terminal, it returns after patience, or later if somebody is there.
func (j *job) attend(ctx context.Context, request *sdk.CallToolRequest, patience time.Duration) *sdk.CallToolResult {
	began, waited := time.Now(), patience > 0
	var timeout <-chan time.Time
	if waited {
		timeout = time.After(patience)
	}
	for {
		select {
		case <-j.done:
			return j.withNotes()
		case <-ctx.Done():
			if waited { // a client whose timeout is short has not changed its mind
				j.park("")
			} else {
				j.abandon(j)
			}
			return failure(ctx.Err())
		case <-j.posted:
			if j.desk.Attended(ctx) {
				patience = requestPatience
			}
			timeout = time.After(patience - time.Since(began))
		case <-timeout:
			if j.waiting.Load() > 0 {
				j.park("")
				return textResult(waitingText, true)
			}
		case q := <-j.questions:
			var answer *sdk.ElicitResult
			var err error
			switch {
			case request.ProtocolVersion() < roundTripProtocol:
				answer, err = j.elicit(ctx, request.Session, q.form)
			case j.rounds == maxRoundTrips:
				err = errors.New("a client asks at most nine times in one script: do the rest in another")
			default:
				state := rand.Text()
				j.rounds, j.open = j.rounds+1, q
				j.park(state)
				return &sdk.CallToolResult{InputRequests: sdk.InputRequestMap{questionKey: q.form}, RequestState: state}
			}
			j.noteUnasked(q.prompt, err)
			q.answer <- answer
		}
	}
}

// elicit asks through the client, for as long as both the request and the conversation last.
func (j *job) elicit(ctx context.Context, client *sdk.ServerSession, form *sdk.ElicitParams) (*sdk.ElicitResult, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(j.ctx, cancel)()
	return client.Elicit(ctx, form)
}

// park leaves the job waiting with no request attending it.
func (j *job) park(state string) {
	c := j.conversation
	c.abandon(c.unpark(func(*job) bool { return true })) // one that has ended, and was not waited for
	c.mu.Lock()
	defer c.mu.Unlock()
	if !j.clientAsks {
		close(c.waits)
		c.waits = make(chan struct{})
	}
	j.state, c.parked = state, j
	j.expiry = time.AfterFunc(answerPatience, func() { c.abandon(c.unpark(func(parked *job) bool { return parked == j })) })
}

// nextWait returns a channel that closes when a job is next left waiting for the terminal.
func (c *conversation) nextWait() <-chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.waits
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

// abandon stops a job, which may be nil. The next is told what a script had done. One
// that the person has just allowed at the terminal goes on until it would ask again.
func (c *conversation) abandon(j *job) {
	if j == nil {
		return
	}
	if j.tool == runTool {
		c.mu.Lock()
		c.orphan = j
		c.mu.Unlock()
	}
	close(j.deserted)
	if j.clientAsks || j.expiry == nil {
		j.stop()
	}
}

// takeOrphan returns a note of how the last script ended, if nobody has been told.
func (c *conversation) takeOrphan() string {
	c.mu.Lock()
	j := c.orphan
	c.orphan = nil
	c.mu.Unlock()
	if j == nil {
		return ""
	}
	<-j.done
	what := map[bool]string{true: "was stopped", false: "finished"}[j.result.IsError]
	return "The previous script " + what + " before its result was delivered. It ended thus:\n\n" + j.result.Content[0].(*sdk.TextContent).Text
}
