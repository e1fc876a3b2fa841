package pgtest

import (
	"context"
	"os/exec"
	"time"

	"github.com/testcontainers/testcontainers-go"
	"github.com/testcontainers/testcontainers-go/modules/postgres"
)

// dockerRuns asks the client, because testcontainers panics where it finds no engine.
func dockerRuns() bool {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	return exec.CommandContext(ctx, "docker", "ps", "--quiet").Run() == nil
}

func startContainer() (address string, stop func(), err error) {
	ctx := context.Background()
	container, err := postgres.Run(ctx, "postgres:17-alpine",
		postgres.BasicWaitStrategies(),
		testcontainers.WithCmdArgs("-c", "max_connections=300"))
	stop = func() { _ = testcontainers.TerminateContainer(container) }
	if err == nil {
		address, err = container.ConnectionString(ctx, "sslmode=disable")
	}
	if err != nil {
		stop()
		return "", nil, err
	}
	return address, stop, nil
}
