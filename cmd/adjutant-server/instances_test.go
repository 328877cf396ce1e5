package main

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestNoWriteCommitsAfterItsRevocation(t *testing.T) {
	const lanes = 4
	races := 1000
	if testing.Short() {
		races = 40
	}
	onBoth(t, func(t *testing.T, d *database) {
		one := d.start("--rate", "100000").owner("a")
		pair := []*client{one, d.start("--rate", "100000").as(one.token)}
		var wrote, refused atomic.Int64
		var racing sync.WaitGroup
		for lane := range lanes {
			name := fmt.Sprint("lane", lane)
			one.service(name)
			agent, random := one.agent(name, lax), rand.New(rand.NewPCG(11, uint64(lane)))
			racing.Go(func() {
				version, headStart := 0, time.Millisecond
				for i := range races / lanes {
					writer, revoker := pair[i%2], pair[1-i%2]
					run, token := writer.lend(agent, may(name, "update_service"))
					written := make(chan reply)
					go func() { written <- token.call(name, "update_service", object{"replicas": i}) }()
					time.Sleep(time.Duration(random.Int64N(int64(2 * headStart))))
					assert.Equal(t, "revoked", revoker.revoke(run).text("status"))
					atRevocation := revoker.get("/v1/resources/" + name).number("version")
					// The head start follows the results, which keeps the race close on any machine.
					if write := <-written; write.status == 200 {
						version, headStart = version+1, max(headStart*2/3, time.Millisecond/10)
						wrote.Add(1)
					} else {
						assert.Equal(t, "grant_ended", write.text("error.code"))
						headStart = min(headStart*3/2, time.Second)
						refused.Add(1)
					}
					assert.Equal(t, version, atRevocation, "every write that was acknowledged, and no other, had committed when the revocation was")
					assert.Equal(t, version, writer.get("/v1/resources/"+name).number("version"))
				}
			})
		}
		racing.Wait()
		t.Logf("%d writes won and %d lost", wrote.Load(), refused.Load())
		if !testing.Short() {
			assert.Greater(t, min(wrote.Load(), refused.Load()), int64(races/10), "each side must often win")
		}
		oracle := one.get("/v1/oracle")
		assert.Equal(t, true, oracle.at("agrees"), string(oracle.body))
		assert.EqualValues(t, lanes+wrote.Load(), oracle.number("receipts"))
		assert.Equal(t, true, one.get("/v1/audit/verify").at("valid"))
	})
}

func TestAScriptsWritesStopAtItsRevocation(t *testing.T) {
	onBoth(t, func(t *testing.T, d *database) {
		one := d.start().owner("a")
		two := d.start().as(one.token)
		one.service("checkout")
		agent := one.agent("busy", lax)
		for range 5 {
			run := one.begin(agent, `1.step { |i| (Resources.update_service("checkout", replicas: i) rescue nil); puts "begun" if i == 2 }`, may("checkout", "update_service"))
			expected := two.revoke(run).number("grant.resources.0.version")
			assert.Equal(t, "verified", two.ended(run).text("cleanup"))
			assert.Equal(t, expected, one.get("/v1/resources/checkout").number("version"))
		}
		assert.Equal(t, true, two.get("/v1/oracle").at("agrees"))
	})
}

func TestKillingAnInstanceLosesNothingAcknowledged(t *testing.T) {
	onBoth(t, func(t *testing.T, d *database) {
		doomed := d.start("--rate", "100000").owner("a")
		var mu sync.Mutex
		versions, approvals := map[string]int{}, map[string]string{}
		var load sync.WaitGroup
		var acknowledged atomic.Int64
		for lane := range 6 {
			name := fmt.Sprint("lane", lane)
			doomed.service(name)
			_, token := doomed.lend(doomed.agent(name, []string{lax, askingPolicy}[lane%2]), may(name, "update_service"))
			load.Go(func() {
				for i := 0; i < 10_000; i++ {
					r, _, err := token.try("POST", "/v1/calls", object{"resource": name, "action": "update_service", "arguments": object{"replicas": i / 2}})
					if err != nil {
						return
					}
					approval, answered := r.text("approval"), ""
					if approval != "" {
						answer, _, _ := doomed.try("POST", "/v1/approvals/"+approval, object{"answer": "allow"})
						answered = answer.text("status")
					}
					mu.Lock()
					versions[name] = max(versions[name], r.number("version"))
					if approval != "" {
						approvals[approval] = answered
					}
					mu.Unlock()
					acknowledged.Add(1)
				}
			})
		}
		asker := doomed.run(doomed.agent("asker", askingPolicy), `Resources.update_service("lane0") rescue :done`, may("lane0", "update_service"))
		require.Eventually(t, func() bool { return acknowledged.Load() > 150 }, patience, 5*time.Millisecond)
		survivor := d.start().as(doomed.token)
		doomed.kill()
		load.Wait()

		require.NotEmpty(t, approvals)
		for name, version := range versions {
			assert.Positive(t, version, name)
			assert.Contains(t, []int{version, version + 1}, survivor.get("/v1/resources/"+name).number("version"), name)
		}
		for id, answered := range approvals {
			status := survivor.get("/v1/approvals/" + id).text("status")
			if answered != "" {
				assert.Equal(t, "allowed", status)
			}
		}
		assert.Equal(t, 200, survivor.answer(asker.text("approval"), "allow").status)
		assert.Equal(t, "ok", survivor.ended(asker).text("status"))
		assert.Equal(t, true, survivor.get("/v1/oracle").at("agrees"))
		assert.Equal(t, true, survivor.get("/v1/audit/verify").at("valid"))
	})
}
