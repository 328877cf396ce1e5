package main

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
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

var (
	concurrentRuns = flag.Int("agents", 200, "how many agents BenchmarkLoad keeps busy")
	measuredServer = flag.String("server", "", "the executable that the benchmarks measure, in place of a fresh build")
)

// built has the database served by the real command. A test's executable is larger, and slower to start.
func (d *database) built() *database {
	d.executable = *measuredServer
	if d.executable == "" {
		d.executable = filepath.Join(d.TempDir(), "adjutant-server.exe")
		said, err := exec.Command("go", "build", "-o", d.executable, ".").CombinedOutput()
		require.NoError(d, err, string(said))
	}
	return d
}

// BenchmarkLoad keeps 200 agents each in a run that reads a resource, computes and
// changes it. An agent starts its next run as soon as one ends.
func BenchmarkLoad(b *testing.B) {
	b.Run("sqlite", func(b *testing.B) { load(b, newSQLite(b).built()) })
	b.Run("postgres", func(b *testing.B) { load(b, newPostgres(b).built()) })
}

func load(b *testing.B, d *database) {
	const owners = 10
	const policy = "action_rules: [{action: Allow}]\nrisk_flow_rules: [{action: Allow}]"
	const script = `service = Resources.read_service(name)["document"]
		Resources.update_service(name, replicas: service["replicas"] + 1, sum: (1..1000).sum { it * it })`
	server := d.start()
	var clients []*client
	for i := range owners {
		clients = append(clients, server.owner(fmt.Sprint("owner", i)))
	}
	each := func(do func(i int, c *client, name string)) {
		var all sync.WaitGroup
		for i := range *concurrentRuns {
			all.Go(func() { do(i, clients[i%owners], fmt.Sprint("agent", i)) })
		}
		all.Wait()
	}
	agents, pids := make([]string, *concurrentRuns), make([]int, *concurrentRuns)
	empty := memoryOf(server.process.Process.Pid)
	each(func(i int, c *client, name string) {
		c.service(name)
		agents[i] = c.agent(name, policy)
	})
	for range 2 { // on a busy machine, the first workers may rest before the last have started
		each(func(i int, c *client, name string) {
			pids[i] = c.run(agents[i], fmt.Sprintf("name = %q", name)).number("worker.pid")
		})
	}

	var mu sync.Mutex
	var latencies []time.Duration
	var started atomic.Int64
	spent := map[string]func() float64{
		"server-cpu-ms/run":   cpuMeter(server.process.Process.Pid),
		"workers-cpu-ms/run":  cpuMeter(pids...),
		"client-cpu-ms/run":   cpuMeter(os.Getpid()),
		"postgres-cpu-ms/run": cpuMeter(d.backends()...),
	}
	b.ResetTimer()
	each(func(i int, c *client, name string) {
		for started.Add(1) <= int64(max(b.N, *concurrentRuns)) {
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
	for unit, since := range spent {
		b.ReportMetric(since()/float64(len(latencies)), unit)
	}
	slices.Sort(latencies)
	memory := memoryOf(server.process.Process.Pid) - empty
	for _, pid := range pids {
		memory += memoryOf(pid)
	}
	b.ReportMetric(float64(len(latencies))/b.Elapsed().Seconds(), "runs/s")
	b.ReportMetric(float64(latencies[len(latencies)/2].Milliseconds()), "p50-ms")
	b.ReportMetric(float64(latencies[len(latencies)*99/100].Milliseconds()), "p99-ms")
	b.ReportMetric(memory/float64(*concurrentRuns), "MiB/agent")
	assert.Equal(b, true, clients[0].get("/v1/oracle").at("agrees"))
}

// BenchmarkIdle gives each of b.N agents a run that leaves a variable, and measures the server once they have come to rest.
func BenchmarkIdle(b *testing.B) {
	const lanes = 4
	d := newSQLite(b).built()
	a := d.start("--rate", "100000").owner("a")
	agents := make([]string, b.N)
	var all sync.WaitGroup
	for lane := range lanes {
		all.Go(func() {
			for i := lane; i < b.N; i += lanes {
				agents[i] = a.agent(fmt.Sprint("agent", i), "")
				assert.Equal(b, "ok", a.run(agents[i], fmt.Sprintf("own = [%d] * 100; nil", i)).text("status"))
			}
		})
	}
	all.Wait()
	a.as(d.admin).until("/metrics", func(r reply) bool { return bytes.Contains(r.body, []byte("adjutant_workers_idle 0\n")) })
	b.ReportMetric(memoryOf(a.process.Process.Pid), "MiB")
	began := time.Now()
	assert.Equal(b, 100*(b.N-1), a.run(agents[b.N-1], "own.sum").number("result.value"))
	b.ReportMetric(float64(time.Since(began).Milliseconds()), "wake-ms")
}

// BenchmarkWorkspaceWrite writes one byte to a file b.N times, in runs of at most 1,000.
func BenchmarkWorkspaceWrite(b *testing.B) {
	a := newSQLite(b).built().start().owner("a")
	agent, server := a.agent("writer", lax), a.process.Process.Pid
	spent := cpuMeter(server, a.run(agent, "1").number("worker.pid"))
	written := func() float64 { return procNumber(server, "io", `(?m)^write_bytes: (\d+)`) }
	before := written()
	b.ResetTimer()
	for left := b.N; left > 0; left -= 1000 {
		require.Equal(b, "ok", a.run(agent, fmt.Sprintf(`%d.times { File.write("note", "x") }`, min(left, 1000))).text("status"))
	}
	b.ReportMetric(spent()/float64(b.N), "cpu-ms/op")
	b.ReportMetric((written()-before)/1000/float64(b.N), "disk-KB/op")
}

// backends returns the IDs of PostgreSQL's processes, which must be on this machine. SQLite has none.
func (d *database) backends() (pids []int) {
	if d.url != "" {
		for _, row := range d.rows(`SELECT pid FROM pg_stat_activity WHERE pid <> pg_backend_pid()`) {
			pids = append(pids, int(row[0].(int64)))
		}
	}
	return pids
}

// cpuMeter returns a function that says how many milliseconds of processor time some processes have used since, on Linux.
func cpuMeter(pids ...int) func() float64 {
	const tickMillis = 10
	read := func(pid int) float64 { // in user mode, and in the kernel
		return tickMillis * (procNumber(pid, "stat", `\) (?:\S+ ){11}(\d+)`) + procNumber(pid, "stat", `\) (?:\S+ ){12}(\d+)`))
	}
	before := map[int]float64{}
	for _, pid := range pids {
		before[pid] = read(pid)
	}
	return func() (total float64) {
		for pid, earlier := range before {
			total += max(read(pid)-earlier, 0)
		}
		return total
	}
}

// memoryOf is a process's proportional set size in MiB, on Linux.
func memoryOf(pid int) float64 { return procNumber(pid, "smaps_rollup", `Pss:\s+(\d+) kB`) / 1024 }

func procNumber(pid int, file, pattern string) (n float64) {
	content, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, file))
	if found := regexp.MustCompile(pattern).FindSubmatch(content); found != nil {
		n, _ = strconv.ParseFloat(string(found[1]), 64)
	}
	return n
}
