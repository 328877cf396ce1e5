package main

import (
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/internal/server/store"
)

func (d *database) address() *url.URL {
	address, err := url.Parse(d.url)
	require.NoError(d, err)
	return address
}

// restoredCopy backs up a database that is in use as the manual says, and restores it elsewhere.
func (d *database) restoredCopy(t *testing.T) *database {
	restored := newSQLite(t)
	if d.url == "" {
		file := filepath.Join(restored.dir, "adjutant.db")
		require.NoError(t, d.command("backup", file).Run())
		assert.Contains(t, d.refuses("backup", file), "exists")
		return restored
	}
	from, name, dump := d.address(), store.NewID("restored"), filepath.Join(t.TempDir(), "dump")
	schema := from.Query().Get("search_path")
	from.RawQuery = ""
	to := *from
	to.Path = name
	d.exec("CREATE DATABASE " + name)
	t.Cleanup(func() { d.exec("DROP DATABASE " + name + " WITH (FORCE)") })
	for _, command := range [][]string{
		{"pg_dump", "--format=custom", "--file", dump, "--schema", schema, from.String()},
		{"pg_restore", "--no-owner", "--dbname", to.String(), dump},
	} {
		said, err := exec.Command(program(t, command[0]), command[1:]...).CombinedOutput()
		require.NoError(t, err, string(said))
	}
	restored.url = to.String() + "?search_path=" + schema
	return restored
}

// pooled starts a PgBouncer in front of the database, with its defaults but for the pool mode.
// The database's own default is an isolation level that the server must not use.
// It returns the variable that sends an instance through it.
func (d *database) pooled(t *testing.T, mode string) string {
	pgbouncer, address := program(t, "pgbouncer", "/usr/sbin/pgbouncer"), d.address()
	role := address.Query().Get("search_path") // a role sees the schema of its own name
	d.exec(fmt.Sprintf(`CREATE ROLE %[1]s LOGIN PASSWORD 'test'; GRANT ALL ON SCHEMA %[1]s TO %[1]s;
		ALTER ROLE %[1]s SET default_transaction_isolation = 'repeatable read'`, role))
	t.Cleanup(func() { d.exec(fmt.Sprintf(`DROP OWNED BY %[1]s; DROP ROLE %[1]s`, role)) })

	free, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	port := strconv.Itoa(free.Addr().(*net.TCPAddr).Port)
	require.NoError(t, free.Close())
	settings := fmt.Sprintf("[databases]\nadjutant = host=%s port=%s dbname=%s user=%s password=test\n"+
		"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = %s\nunix_socket_dir =\nauth_type = any\npool_mode = %s\n",
		address.Hostname(), address.Port(), address.Path[1:], role, port, mode)
	if os.Geteuid() == 0 { // it refuses to run as root
		settings += "user = nobody\n"
	}
	file := filepath.Join(t.TempDir(), "pgbouncer.ini")
	require.NoError(t, os.WriteFile(file, []byte(settings), 0o600))
	process := exec.Command(pgbouncer, file)
	require.NoError(t, process.Start())
	t.Cleanup(func() {
		_ = process.Process.Kill()
		_ = process.Wait()
	})
	d.eventually("PgBouncer listens", func() bool {
		connection, err := net.Dial("tcp", "127.0.0.1:"+port)
		return err == nil && connection.Close() == nil
	})
	return "ADJUTANT_DATABASE=postgres://adjutant@127.0.0.1:" + port + "/adjutant"
}

func TestTwoInstancesWorkBehindPgBouncerAtRepeatableRead(t *testing.T) {
	t.Parallel()
	for mode, notified := range map[string]bool{"session": true, "transaction": false} {
		t.Run(mode, func(t *testing.T) {
			d := newPostgres(t)
			pooler := d.pooled(t, mode)
			one := d.start(pooler).owner("a")
			pair := []*client{one, d.start(pooler).as(one.token)}
			var together sync.WaitGroup
			for i := range 6 { // they all append to one owner's log
				together.Go(func() {
					c, name := pair[i%2], fmt.Sprint("lane", i)
					c.service(name)
					run := c.run(c.agent(name, ""), fmt.Sprintf(`5.times { Resources.update_service(%q, replicas: it) }`, name), may(name, "update_service"))
					assert.Equal(t, "ok", run.text("status"), string(run.body))
				})
			}
			together.Wait()
			running := one.begin(one.agent("sleeper", ""), forever)
			pair[1].revoke(running)
			assert.Equal(t, "revoked clean verified", pair[1].ended(running).states())
			one.until("/healthz", func(r reply) bool { return r.at("notified") == notified })
			one.evidenceHolds()
			assert.Empty(t, one.log.String())
		})
	}
}

func TestOneOwnersLockedRowHoldsUpNobodyElse(t *testing.T) {
	t.Parallel()
	d := newPostgres(t)
	stuck := d.start("--lease", "5s").owner("stuck")
	free := stuck.owner("free")
	stuck.service("checkout")
	free.service("checkout")
	agent, bystander := stuck.agent("deployer", ""), free.begin(free.agent("sleeper", ""), forever)

	db := d.connect()
	defer db.Close()
	holder, err := db.Begin()
	require.NoError(t, err)
	defer holder.Rollback() //nolint:errcheck // it has ended unless the test failed
	_, err = holder.Exec(`SELECT 1 FROM owners WHERE name = 'stuck' FOR UPDATE`)
	require.NoError(t, err)

	update := object{"code": `Resources.update_service("checkout", replicas: 2)`, "resources": []object{may("checkout", "update_service")}}
	held := stuck.want(201, "POST", "/v1/agents/"+agent+"/runs", update)
	var waiting sync.WaitGroup
	for i := range 30 { // more than the instance has connections
		waiting.Go(func() {
			assert.Contains(t, stuck.want(503, "POST", "/v1/agents", object{"name": fmt.Sprint("late", i)}).text("error.message"), "nothing was changed")
		})
	}
	assert.Equal(t, "ok", free.want(201, "POST", "/v1/agents/"+free.agent("deployer", "")+"/runs?wait=60", update).text("status"))
	waiting.Wait() // which takes two leases
	assert.Equal(t, "running", free.get("/v1/runs/"+bystander.text("id")).text("status"))
	free.get("/healthz")

	require.NoError(t, holder.Rollback())
	assert.Equal(t, "ok", stuck.ended(held).text("status"))
	assert.Equal(t, 1, stuck.get("/v1/resources/checkout").number("version"))
	assert.Len(t, stuck.get("/v1/agents").list("agents"), 1)
	stuck.evidenceHolds()
}

func TestPostgresFailuresAreRetriedOrShowInTheHealth(t *testing.T) {
	t.Parallel()
	d := newPostgres(t)
	a := d.start().owner("a")
	agent := a.agent("deployer", "")
	fail := func(code, when string) {
		d.exec(`CREATE OR REPLACE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS
			$$ BEGIN IF ` + when + ` THEN RAISE EXCEPTION USING ERRCODE = '` + code + `'; END IF; RETURN NEW; END $$`)
	}
	fail("serialization_failure", "false")
	d.exec(`CREATE SEQUENCE tries; CREATE TRIGGER fail BEFORE INSERT ON attachments FOR EACH ROW EXECUTE FUNCTION fail()`)
	for _, code := range []string{"serialization_failure", "lock_not_available", "query_canceled"} {
		fail(code, "nextval('tries') = 1")
		d.exec(`ALTER SEQUENCE tries RESTART`)
		assert.Equal(t, "ok", a.run(agent, `File.write("log", "x", mode: "a")`).text("status"))
	}
	assert.Equal(t, "xxx", string(a.get("/v1/agents/"+agent+"/file?path=log").body))

	fail("disk_full", "true") // heartbeats still fit
	a.want(503, "POST", "/v1/agents/"+agent+"/runs", object{"code": "1"})
	a.want(503, "GET", "/healthz", nil)
	a.want(503, "GET", "/healthz", nil)
	fail("disk_full", "false")
	a.get("/healthz")
}
