package main

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const concurrentRuns = 200

// BenchmarkLoad keeps 200 agents each in a run that reads a resource, computes and
// changes it. An agent starts its next run as soon as one ends.
func BenchmarkLoad(b *testing.B) {
	b.Run("sqlite", func(b *testing.B) { load(b, newSQLite(b)) })
	b.Run("postgres", func(b *testing.B) { load(b, newPostgres(b)) })
}

func load(b *testing.B, d *database) {
	const owners = 10
	const script = `service = Resources.read_service(name)["document"]
		Resources.update_service(name, replicas: service["replicas"] + 1, sum: (1..1000).sum { it * it })`
	server := d.start()
	var clients []*client
	for i := range owners {
		clients = append(clients, server.owner(fmt.Sprint("owner", i)))
	}
	each := func(do func(i int, c *client, name string)) {
		var all sync.WaitGroup
		for i := range concurrentRuns {
			all.Go(func() { do(i, clients[i%owners], fmt.Sprint("agent", i)) })
		}
		all.Wait()
	}
	agents, pids := make([]string, concurrentRuns), make([]int, concurrentRuns)
	empty := memoryOf(server.process.Process.Pid)
	each(func(i int, c *client, name string) {
		c.service(name)
		agents[i] = c.agent(name, lax)
		pids[i] = c.run(agents[i], fmt.Sprintf("name = %q", name)).number("worker.pid")
	})

	var mu sync.Mutex
	var latencies []time.Duration
	var started atomic.Int64
	b.ResetTimer()
	each(func(i int, c *client, name string) {
		for started.Add(1) <= int64(max(b.N, concurrentRuns)) {
			began := time.Now()
			r, _, err := c.try("POST", "/v1/agents/"+agents[i]+"/runs?wait=60", object{"code": script, "resources": []object{may(name, "read_service", "update_service")}})
			if !assert.NoError(b, err) || !assert.Equal(b, "ok", r.text("status"), string(r.body)) {
				return
			}
			mu.Lock()
			latencies = append(latencies, time.Since(began))
			mu.Unlock()
		}
	})
	b.StopTimer()
	require.NotEmpty(b, latencies)
	slices.Sort(latencies)
	memory := memoryOf(server.process.Process.Pid) - empty
	for _, pid := range pids {
		memory += memoryOf(pid)
	}
	b.ReportMetric(float64(len(latencies))/b.Elapsed().Seconds(), "runs/s")
	b.ReportMetric(float64(latencies[len(latencies)/2].Milliseconds()), "p50-ms")
	b.ReportMetric(float64(latencies[len(latencies)*99/100].Milliseconds()), "p99-ms")
	b.ReportMetric(memory/concurrentRuns, "MiB/agent")
	assert.Equal(b, true, clients[0].get("/v1/oracle").at("agrees"))
}

// memoryOf is a process's proportional set size in MiB, on Linux.
func memoryOf(pid int) float64 {
	rollup, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid))
	if found := regexp.MustCompile(`Pss:\s+(\d+) kB`).FindSubmatch(rollup); found != nil {
		kib, _ := strconv.ParseFloat(string(found[1]), 64)
		return kib / 1024
	}
	return 0
}
