package api

import (
	"context"
	"crypto/x509"
	"encoding/pem"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"
)

func (s *server) health(r *request) (any, error) {
	ctx, cancel := context.WithTimeout(r.ctx, 3*time.Second)
	defer cancel()
	return map[string]any{"status": "ok", "confinement": s.broker.Confinement, "notified": s.store.Notified()}, s.broker.CheckHealth(ctx)
}

func (s *server) metrics(r *request) (any, error) {
	r.status = 0
	promhttp.HandlerFor(s.Metrics, promhttp.HandlerOpts{}).ServeHTTP(r.w, r.Request)
	return nil, nil
}

// download starts its answer at the first write, so that an error before it is still one.
type download struct{ *request }

func (d download) Write(p []byte) (int, error) {
	if d.status != 0 {
		d.w.Header().Set("Content-Disposition", `attachment; filename="audit.bundle"`)
	}
	_, err := d.write("application/x-ndjson", p)
	return len(p), err
}

func (s *server) exportLog(r *request) (any, error) {
	return nil, s.store.ExportLog(r.Context(), r.owner.ID, download{r})
}

func (s *server) publicKey(r *request) (any, error) {
	der, err := x509.MarshalPKIXPublicKey(s.store.PublicKey())
	if err != nil {
		return nil, err
	}
	return r.write("text/plain; charset=utf-8", pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: der}))
}

func (s *server) verifyLog(r *request) (any, error) { return s.store.VerifyLog(r.ctx, r.owner.ID) }

func (s *server) logLength(r *request) (any, error) {
	entries, err := s.store.LogLength(r.ctx, r.owner.ID)
	return map[string]any{"entries": entries}, err
}
