package main

import (
	"context"
	"fmt"

	"schemaregistry/api"
	"schemaregistry/internal/vault"
)

type vaultCheckCommand struct {
	vaultFlags
}

func (*vaultCheckCommand) Help() string {
	return `Checks the model against itself, the live vault and the views. Changes nothing, and exits with 1 on a fault. Example:

  registry vault check examples/vault/model.xlsx --warehouse postgres://localhost/dwh`
}

func (c *vaultCheckCommand) Run(ctx context.Context, out *console) error {
	return c.with(ctx, out, false, func(in vaultInput) error {
		plan, _, err := c.script(ctx, out, in)
		if err != nil {
			return err
		}
		return out.show(plan, func() {
			out.line("%s has no problems.", c.Model)
			out.printTableChanges("Applying it would", plan.Changes)
		})
	})
}

type vaultGenerateCommand struct {
	vaultFlags
	Output string `short:"o" placeholder:"DIR" help:"Write files to this folder, instead of one script to standard output."`
}

func (*vaultGenerateCommand) Help() string {
	return `Checks the model, and writes what "apply" would run. Examples:

  registry vault generate examples/vault/model.yaml --warehouse postgres://localhost/dwh --output sql
  registry vault generate --dump-templates templates`
}

func (c *vaultGenerateCommand) Run(ctx context.Context, out *console) error {
	return c.with(ctx, out, false, func(in vaultInput) error {
		_, script, err := c.script(ctx, out, in)
		if err != nil {
			return err
		}
		if c.Output == "" {
			return out.showSQL(script.String())
		}
		paths, err := script.WriteFiles(c.Output)
		if err != nil {
			return err
		}
		return out.show(map[string][]string{"files": paths}, func() {
			for _, path := range paths {
				out.line("Wrote %s", path)
			}
		})
	})
}

type vaultApplyCommand struct {
	vaultFlags
}

func (*vaultApplyCommand) Help() string {
	return `Checks the model, creates and alters its tables, and replaces its procedures. Nothing is ever dropped.
With --url, or if a load names a source, the loads are declared to the registry as consumers. Example:

  registry vault apply examples/vault/model.yaml --warehouse postgres://localhost/dwh`
}

func (c *vaultApplyCommand) Run(ctx context.Context, out *console) error {
	return c.with(ctx, out, true, func(in vaultInput) error {
		sources, err := vault.FetchSources(ctx, c.client(), in.model)
		if err != nil {
			return err
		}
		var applied struct {
			*vault.Plan
			Consumers *api.ConsumerSync `json:"consumers,omitempty"`
		}
		if applied.Plan, err = vault.Apply(ctx, in.db, in.model, sources, in.templates); err != nil {
			return err
		}
		c.warn(out, applied.Plan)
		if c.URL != "" || len(sources) > 0 {
			if applied.Consumers, err = c.declare(ctx, in, applied.Plan); err != nil {
				return fmt.Errorf("the model was applied, but its loads were not declared to the registry: %w", err)
			}
		}
		return out.show(applied, func() {
			out.line("Applied %s to the schema %s: %s, %s changed.", c.Model, in.model.Schema, count(len(in.model.Loads), "load"), count(len(applied.Changes), "table"))
			if s := applied.Consumers; s != nil {
				out.line("Consumers in the registry: %d created, %d updated, %d unchanged, %d deleted.", len(s.Created), len(s.Updated), len(s.Unchanged), len(s.Deleted))
			}
			out.printTableChanges("Tables", applied.Changes)
		})
	})
}

func (c *vaultApplyCommand) declare(ctx context.Context, in vaultInput, plan *vault.Plan) (*api.ConsumerSync, error) {
	set, err := plan.Consumers(ctx, in.db)
	if err != nil {
		return nil, err
	}
	return c.client().SyncConsumers(ctx, set, api.SyncConsumersParams{})
}
