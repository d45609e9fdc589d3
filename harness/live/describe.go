package live

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"semvote/harness"
	"semvote/harness/prompts"
	"semvote/internal/memo"
	"semvote/results"
)

// Key hashes the plan. The replies are left out: a finished run has them all,
// and they never change.
func (s *Source) Key() (string, error) {
	files, err := (&harness.Recorded{Pools: s.plan.Pools, Tests: s.plan.TestsFile}).Key()
	if err != nil {
		return "", err
	}
	settings, err := json.Marshal(s.settings())
	return memo.KeyOf(files, settings).String(), err
}

func (s *Source) settings() map[string]any {
	models := map[string]any{}
	for _, model := range s.models {
		models[model.Name] = map[string]any{
			"model": model.Endpoint.Model, "provider": model.Endpoint.Provider, "thinking": model.Thinking,
			"temperature": model.Temperature, "max_tokens": model.MaxTokens, "price": model.Price, "writer": model == s.plan.Writer,
		}
	}
	templates := map[prompts.Kind]string{}
	for _, kind := range prompts.Kinds() {
		templates[kind] = s.plan.Prompts.Text(kind)
	}
	inputs := map[string]string{}
	for _, strategy := range s.plan.Strategies {
		inputs[cmp.Or(string(strategy.Ask), strategy.Offline.Name)] = cmp.Or(strategy.Offline.Hash, "model")
	}
	k, instances := s.plan.Prompts.Shape()
	return map[string]any{
		"n": s.plan.N, "k": k, "m": instances, "tests": s.plan.Tests, "sample_seed": s.plan.FirstSeed,
		"inputs": inputs, "models": models, "prompts": templates,
	}
}

// Describe records what was asked, who answered, and what it cost.
func (s *Source) Describe(m *results.Manifest) {
	if s.recorded != nil {
		s.recorded.Describe(m)
	}
	maps.Copy(m.Settings, s.settings())
	m.Models = map[string]string{}
	for _, c := range s.configs {
		versions := slices.Sorted(slices.Values(s.ledger.versions[c.Name]))
		if len(versions) > 0 {
			m.Models[c.Name] = strings.Join(versions, ", ")
		}
		if len(versions) > 1 {
			m.Warnings = append(m.Warnings, fmt.Sprintf("The candidates of %s come from several model versions: %s.", c.Name, m.Models[c.Name]))
		}
	}
	stored, spent := s.ledger.store.totals()
	note := fmt.Sprintf("The run folder holds %d replies", stored)
	if spent > 0 {
		note += fmt.Sprintf(", which cost %v at the study's prices", spent)
	}
	m.Notes = append(m.Notes, note+".")
	if s.ledger.unusable > 0 {
		m.Notes = append(m.Notes, fmt.Sprintf("Replies that were asked for inputs or assertions and held none: %d.", s.ledger.unusable))
	}
}
