package main

import (
	"context"
	"fmt"
	"io"
)

type exportCommand struct {
	operator
}

func (*exportCommand) Help() string {
	return `The snapshot is consistent while the registry takes writes. It holds the webhooks' secrets, so keep it private. Examples:

  registry export > backup.jsonl
  registry export --database registry.db | registry import - --database postgres://localhost/registry`
}

func (c *exportCommand) Run(ctx context.Context, out *console) error {
	client, done, err := c.connect(ctx, out, false)
	if err != nil {
		return err
	}
	defer done()
	backup, err := client.ExportBackup(ctx)
	if err != nil {
		return err
	}
	defer backup.Close()
	if _, err := io.Copy(out.stdout, backup); err != nil {
		return fmt.Errorf("the backup is not complete: %w", err)
	}
	return nil
}
