// Package api is the server's HTTP interface, as openapi.yaml describes it.
package api

import (
	_ "embed" // for the description
	"encoding/json"
	"log/slog"
	"net/http"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"go.yaml.in/yaml/v3"

	"github.com/adjutant/adjutant/internal/server/broker"
	"github.com/adjutant/adjutant/internal/server/console"
	"github.com/adjutant/adjutant/internal/server/store"
)

//go:embed openapi.yaml
var descriptionYAML []byte

var description = sync.OnceValues(func() (json.RawMessage, error) {
	var tree any
	if err := yaml.Unmarshal(descriptionYAML, &tree); err != nil {
		return nil, err
	}
	return json.Marshal(tree)
})

// Options are the operator's choices.
type Options struct {
	// Rate is the requests a second that each owner may make, and may make again with its runs' tokens.
	Rate float64
	// MaxRequests bounds those under way.
	MaxRequests int
	Metrics     *prometheus.Registry
	Log         *slog.Logger
}

type server struct {
	Options
	broker   *broker.Broker
	store    *store.Store
	limiter  *limiter
	known    knownOwners
	origins  http.CrossOriginProtection
	duration *prometheus.HistogramVec
}

// A route's access says which token it takes.
type access uint8

const (
	anyone access = iota
	owners
	operators
	runs
	// revokers are owners, who are recognised from memory if the store is failing.
	revokers
)

type route struct {
	pattern string
	access  access
	handle  func(*request) (any, error)
}

func (s *server) routes() []route {
	return []route{
		{"GET /healthz", anyone, s.health},
		{"GET /openapi.json", anyone, func(*request) (any, error) { return description() }},
		{"GET /metrics", operators, s.metrics},

		{"POST /v1/session", owners, s.signIn},
		{"GET /v1/session", owners, s.session},
		{"DELETE /v1/session", owners, s.signOut},
		{"GET /v1/owners", operators, s.owners},
		{"POST /v1/owners", operators, s.addOwner},
		{"DELETE /v1/owners/{name}", operators, s.removeOwner},

		{"GET /v1/agents", owners, s.agents},
		{"POST /v1/agents", owners, s.addAgent},
		{"GET /v1/agents/{id}", owners, s.agent},
		{"DELETE /v1/agents/{id}", owners, s.removeAgent},
		{"GET /v1/agents/{id}/policies", owners, s.policies},
		{"POST /v1/agents/{id}/policies", owners, s.setPolicy},
		{"POST /v1/agents/{id}/reset", owners, s.resetAgent},
		{"GET /v1/agents/{id}/files", owners, s.files},
		{"GET /v1/agents/{id}/file", owners, s.readFile},
		{"PUT /v1/agents/{id}/file", owners, s.writeFile},
		{"DELETE /v1/agents/{id}/file", owners, s.removeFile},
		{"GET /v1/agents/{id}/tools", owners, s.tools},
		{"GET /v1/servers", owners, s.toolServers},

		{"POST /v1/agents/{id}/runs", owners, s.startRun},
		{"GET /v1/runs", owners, s.runs},
		{"GET /v1/runs/{id}", owners, s.run},
		{"GET /v1/runs/{id}/events", owners, s.events},
		{"POST /v1/runs/{id}/revoke", revokers, s.revoke},
		{"POST /v1/runs/{id}/finish", owners, s.finish},
		{"POST /v1/calls", runs, s.call},

		{"GET /v1/resources", owners, s.resources},
		{"GET /v1/resources/{name}", owners, s.resource},
		{"PUT /v1/resources/{name}", owners, s.putResource},
		{"DELETE /v1/resources/{name}", owners, s.removeResource},
		{"GET /v1/resources/{name}/receipts", owners, s.receipts},
		{"GET /v1/oracle", owners, s.oracle},

		{"GET /v1/approvals", owners, s.approvals},
		{"GET /v1/approvals/{id}", owners, s.approval},
		{"GET /v1/approvals/{id}/arguments", owners, s.wholeArguments},
		{"POST /v1/approvals/{id}", owners, s.answer},

		{"GET /v1/audit", owners, s.exportLog},
		{"GET /v1/audit/key", owners, s.publicKey},
		{"GET /v1/audit/length", owners, s.logLength},
		{"GET /v1/audit/verify", owners, s.verifyLog},

		{"GET /v1/playground", owners, s.playground},
		{"POST /v1/playground/preview", owners, s.previewPlayground},
		{"POST /v1/playground/runs", owners, s.runPlayground},
		{"POST /v1/playground/reset", owners, s.resetPlayground},

		{"/v1/", owners, func(*request) (any, error) {
			return nil, store.Refuse(store.NotFound, "there is no such route: /openapi.json lists them")
		}},
	}
}

// Handler serves the API and the console.
func Handler(b *broker.Broker, o Options) http.Handler {
	s := &server{Options: o, broker: b, store: b.Store(), limiter: newLimiter(o.Rate, o.MaxRequests)}
	s.duration = promauto.With(o.Metrics).NewHistogramVec(
		prometheus.HistogramOpts{Name: "adjutant_http_request_seconds", Help: "Requests, with the time that they asked to wait."}, []string{"route", "code"})
	mux := http.NewServeMux()
	mux.Handle("/", console.Handler())
	for _, r := range s.routes() {
		mux.Handle(r.pattern, promhttp.InstrumentHandlerDuration(s.duration.MustCurryWith(prometheus.Labels{"route": r.pattern}), s.serve(r)))
	}
	return mux
}
