package main

import "context"

type importCommand struct {
	File string `arg:"" help:"What registry export wrote, or - for standard input."`
	operator
}

func (*importCommand) Help() string {
	return `A backup is restored whole or not at all, into an empty registry of either kind. Examples:

  registry import backup.jsonl
  registry import backup.jsonl --database postgres://localhost/registry`
}

func (c *importCommand) Run(ctx context.Context, out *console) error {
	backup, err := out.input(c.File)
	if err != nil {
		return err
	}
	defer backup.Close()
	client, done, err := c.connect(ctx, true)
	if err != nil {
		return err
	}
	defer done()
	if err := client.ImportBackup(ctx, backup); err != nil {
		return err
	}
	out.line("The backup is restored.")
	return nil
}
