package main

import (
	"io"
	"net"
	"net/url"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (c *client) revoke(run reply) reply {
	c.Helper()
	return c.do("POST", "/v1/runs/"+run.text("id")+"/revoke", nil)
}

func TestRevokeEndsOneExactRunFromAnyInstance(t *testing.T) {
	onBoth(t, func(t *testing.T, d *database) {
		here := d.start().owner("a")
		there := d.start().as(here.token)
		here.service("checkout")
		agent, grant := here.agent("deployer", ""), may("checkout", "update_service")
		finished := here.run(agent, `1`)
		for i, revoker := range []*client{here, there} {
			run := here.begin(agent, `Resources.update_service("checkout", replicas: 5); puts "begun"
				begin; loop { sleep 1 }; ensure; Resources.update_service("checkout", replicas: 6); end`, grant)
			assert.Equal(t, "ok clean released", revoker.revoke(finished).states())
			require.True(t, alive(run.number("worker.pid")), "revoking an old run leaves the newer one, whose worker it once had")

			assert.Equal(t, 200, revoker.revoke(run).status)
			revoked := revoker.ended(run)
			assert.Equal(t, "revoked clean verified", revoked.states())
			assert.Equal(t, "revoked", revoked.text("grant.state"))
			assert.False(t, alive(run.number("worker.pid")))
			assert.Equal(t, "grant_ended", there.as(run.text("token")).call("checkout", "update_service", nil).text("error.code"))
			assert.Contains(t, string(here.get("/v1/runs/"+run.text("id")+"/events").body), "after the grant had ended")
			assert.Equal(t, i+1, here.get("/v1/resources/checkout").number("version"), "the earlier write stays, and no later one is made")
			assert.Equal(t, revoked.states(), revoker.revoke(run).states())
		}
		waiting := here.run(here.agent("asker", askingPolicy), `Resources.update_service("checkout")`, grant)
		assert.Equal(t, "revoked clean verified", there.revoke(waiting).states())
		assert.Equal(t, 409, here.answer(waiting.text("approval"), "allow").status)
	})
}

func TestADeadInstancesWorkerIsNeverReportedCleanedUp(t *testing.T) {
	onBoth(t, func(t *testing.T, d *database) {
		doomed := d.start().owner("a")
		revoked, orphaned := doomed.begin(doomed.agent("one", ""), forever), doomed.begin(doomed.agent("two", ""), forever)
		doomed.kill()
		survivor := d.start("--lease", "3s").as(doomed.token)
		assert.Contains(t, []string{"pending", "unknown"}, survivor.revoke(revoked).text("cleanup"))
		assert.Equal(t, "unknown", survivor.ended(revoked).text("cleanup"))
		assert.Equal(t, "crashed clean unknown", survivor.ended(orphaned).states())
		assert.Eventually(t, func() bool { return !alive(orphaned.number("worker.pid")) }, patience, 20*time.Millisecond, "a worker exits with its parent")
		assert.Empty(t, survivor.get("/v1/agents/"+orphaned.text("agent")).text("run"))
	})
}

// A cable is a loopback proxy to the test's database, which can be pulled out.
type cable struct {
	mu     sync.Mutex
	pulled bool
	open   []net.Conn
}

// cableTo returns the variable that sends an instance through a cable.
func cableTo(t *testing.T, d *database) (*cable, string) {
	address, err := url.Parse(d.url)
	require.NoError(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	c, target := new(cable), address.Host
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			far, err := net.Dial("tcp", target)
			if err != nil {
				_ = near.Close()
				continue
			}
			for _, pair := range [][2]net.Conn{{near, far}, {far, near}} {
				go func() {
					_, _ = io.Copy(pair[0], pair[1])
					_ = pair[0].Close()
				}()
			}
			c.mu.Lock()
			c.open = append(c.open, near)
			pulled := c.pulled
			c.mu.Unlock()
			if pulled {
				_ = near.Close()
			}
		}
	}()
	address.Host, address.User = listener.Addr().String(), url.UserPassword(address.User.Username(), passwordOf(address))
	return c, "ADJUTANT_DATABASE=" + address.String()
}

func passwordOf(address *url.URL) string {
	if password, set := address.User.Password(); set {
		return password
	}
	return "unchecked-password"
}

func (c *cable) pull(out bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, conn := range c.open {
		_ = conn.Close()
	}
	c.pulled, c.open = out, nil
}

func TestCleanupHappensWhileTheStoreIsFailing(t *testing.T) {
	t.Parallel()
	d := newPostgres(t)
	cable, variable := cableTo(t, d)
	a := d.start(variable, "--lease", "6s").owner("a")
	revoked, other := a.begin(a.agent("one", ""), forever), a.begin(a.agent("two", ""), forever)

	cable.pull(true)
	refusal := a.revoke(revoked)
	assert.Equal(t, 503, refusal.status)
	assert.Contains(t, refusal.text("error.message"), "not recorded yet. Its worker is gone")
	assert.False(t, alive(revoked.number("worker.pid")))
	assert.Equal(t, 503, a.as("adj_owner_UNKNOWN").revoke(other).status)
	a.as("").want(503, "GET", "/healthz", nil)
	assert.Eventually(t, func() bool { return !alive(other.number("worker.pid")) }, patience, 20*time.Millisecond, "an instance that could miss a revocation ends its runs")

	cable.pull(false)
	assert.Equal(t, "revoked clean verified", a.ended(revoked).states())
	assert.Equal(t, "crashed clean verified", a.ended(other).states())
	assert.Contains(t, a.log.String(), "the store is failing")
	assert.NotContains(t, a.log.String(), "unchecked-password")
}
