package server

import (
	"context"
	"log/slog"
	"os"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/sdk/resource"
	sdk "go.opentelemetry.io/otel/sdk/trace"
)

// flushPatience is how long the last spans have to be exported.
const flushPatience = 5 * time.Second

// startTracing exports spans over OTLP only if OpenTelemetry's variables name an endpoint.
func startTracing(ctx context.Context, version string, log *slog.Logger) (*sdk.TracerProvider, error) {
	if os.Getenv("OTEL_EXPORTER_OTLP_ENDPOINT")+os.Getenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT") == "" {
		return sdk.NewTracerProvider(sdk.WithSampler(sdk.NeverSample())), nil // a run still gets a trace id
	}
	// An exporter's errors can quote its URL and headers, which may hold credentials.
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(error) { log.Warn("spans could not be exported: check the OTEL_EXPORTER_OTLP variables") }))
	exporter, err := otlptracehttp.New(ctx)
	if err != nil {
		return nil, err
	}
	service, err := resource.New(ctx,
		resource.WithAttributes(attribute.String("service.name", "adjutant-server"), attribute.String("service.version", version)), resource.WithFromEnv())
	return sdk.NewTracerProvider(sdk.WithBatcher(exporter), sdk.WithResource(service)), err
}

func flush(provider *sdk.TracerProvider, log *slog.Logger) {
	ctx, cancel := context.WithTimeout(context.Background(), flushPatience)
	defer cancel()
	if provider.Shutdown(ctx) != nil {
		log.Warn("the last spans could not be exported")
	}
}
