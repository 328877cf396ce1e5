package gateway

import (
	"context"
	"fmt"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// progressInterval is well inside any client's timeout.
const progressInterval = 500 * time.Millisecond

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
				ProgressToken: token, Progress: elapsed.Seconds(), Message: fmt.Sprint("Running for ", elapsed.Round(time.Second/10)),
			})
		}
	})
	return func() {
		cancel()
		reporting.Wait()
	}
}
