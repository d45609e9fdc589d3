package results

import "cmp"

// Names returns the run's own spellings of the configurations and strategies
// that a user asked for, or all that it has of a kind if none was.
func (r *Run) Names(askedConfigs, askedStrategies []string) (configs, strategies []string, err error) {
	rows, err := Configs.Read(r)
	if err != nil {
		return nil, nil, err
	}
	for _, row := range rows {
		configs = append(configs, row.Config)
	}
	configs, err = choose("configuration", askedConfigs, configs)
	strategies, strategyErr := choose("strategy", askedStrategies, r.Manifest.Strategies)
	return configs, strategies, cmp.Or(err, strategyErr)
}
