package broker

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"

	"github.com/adjutant/adjutant/internal/server/store"
)

// telemetry leaves the server, so it holds ids, the names of calls and rules, and
// outcomes, and never a subject, an argument or an error's text.
type telemetry struct {
	tracer          trace.Tracer
	runs, decisions *prometheus.CounterVec
}

func (b *Broker) startTelemetry() {
	metrics := promauto.With(b.options.Metrics)
	b.telemetry = telemetry{
		tracer:    b.options.Tracing.Tracer("adjutant-server"),
		runs:      metrics.NewCounterVec(prometheus.CounterOpts{Name: "adjutant_runs_total", Help: "Scripts that ended or paused here."}, []string{"status"}),
		decisions: metrics.NewCounterVec(prometheus.CounterOpts{Name: "adjutant_decisions_total", Help: "Decisions of the gate."}, []string{"outcome"}),
	}
	metrics.NewGaugeFunc(prometheus.GaugeOpts{Name: "adjutant_runs_active", Help: "Scripts that are running here."}, func() float64 { return float64(len(b.executions())) })
	metrics.NewGaugeFunc(prometheus.GaugeOpts{Name: "adjutant_workers_idle", Help: "Workers kept for their agents' next runs."}, func() float64 { return float64(b.idle.size()) })
}

func identity(r *store.Run) []attribute.KeyValue {
	return []attribute.KeyValue{attribute.String("adjutant.run", r.ID), attribute.String("adjutant.agent", r.Agent), attribute.String("adjutant.owner", r.Owner)}
}

func (t *telemetry) span(ctx context.Context, r *store.Run, name string, more ...attribute.KeyValue) (context.Context, trace.Span) {
	return t.spanSince(ctx, r, name, time.Now(), more...)
}

// spanSince starts a span of a run's trace, which may have begun on another instance.
func (t *telemetry) spanSince(ctx context.Context, r *store.Run, name string, since time.Time, more ...attribute.KeyValue) (context.Context, trace.Span) {
	if !trace.SpanContextFromContext(ctx).IsValid() {
		config := trace.SpanContextConfig{TraceFlags: trace.FlagsSampled, Remote: true}
		config.TraceID, _ = trace.TraceIDFromHex(r.TraceID) // a bad one only starts a new trace
		config.SpanID, _ = trace.SpanIDFromHex(r.Private.SpanID)
		ctx = trace.ContextWithSpanContext(ctx, trace.NewSpanContext(config))
	}
	return t.tracer.Start(ctx, name, trace.WithTimestamp(since), trace.WithAttributes(append(identity(r), more...)...))
}

func finish(span trace.Span, err error) {
	if err != nil {
		span.SetStatus(codes.Error, string(store.CodeOf(err)))
	}
	span.End()
}
