import type { Command } from 'commander';
import type { Exit } from './exit';

export function explainCommand(program: Command, exit: Exit): void {
  program
    .command('explain')
    .description("say which layer of the app's Fleet gave a cluster each value")
    .argument('<cluster>')
    .argument('[field]', 'a dotted path such as modules.monitoring (default: all)')
    .action((cluster: string, field = '') => {
      const { synthApp } = require('./synth-app') as typeof import('./synth-app');
      exit(synthApp({ explain: { cluster, field } }));
    });
}
