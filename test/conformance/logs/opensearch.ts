import { cpSync, existsSync, realpathSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { tempFolder } from '../support';
import { freePorts, Programs } from '../support/programs';

/** The folder above that of a program on the PATH. */
function homeOf(program: string): string {
  const paths = process.env.PATH!.split(delimiter).map((folder) => join(folder, program));
  return join(realpathSync(paths.find(existsSync)!), '../..');
}

/** One small node on loopback. */
export class OpenSearch {
  private readonly folder = tempFolder();
  private readonly programs = new Programs(this.folder);
  port = 0;

  async start(): Promise<void> {
    const [port, transport] = (await freePorts(2)) as [number, number];
    this.port = port;
    const config = join(this.folder, 'config');
    cpSync(join(homeOf('opensearch'), 'config'), config, { recursive: true });
    const settings = {
      'network.host': '127.0.0.1',
      'http.port': port,
      'transport.port': transport,
      'discovery.type': 'single-node',
      'path.data': join(this.folder, 'data'),
      'path.logs': this.folder,
      'cluster.routing.allocation.disk.threshold_enabled': false,
    };
    writeFileSync(join(config, 'opensearch.yml'), JSON.stringify(settings));
    // It refuses to run as root. In a user namespace it is nobody, and can still read what root installed.
    const command = process.getuid?.() === 0 ? ['unshare', '--user', 'opensearch'] : ['opensearch'];
    await this.programs.launch(
      command,
      'indices into cluster_state',
      {},
      {
        PATH: process.env.PATH,
        OPENSEARCH_JAVA_HOME: homeOf('java'),
        OPENSEARCH_PATH_CONF: config,
        OPENSEARCH_TMPDIR: this.folder,
        OPENSEARCH_JAVA_OPTS: '-Xms512m -Xmx512m -XX:TieredStopAtLevel=1',
      },
    );
  }

  async call(method: string, path: string, body?: string | object): Promise<any> {
    const response = await fetch(`http://127.0.0.1:${this.port}/${path}`, {
      method,
      headers: { 'content-type': 'application/json' },
      body: typeof body === 'object' ? JSON.stringify(body) : body,
    });
    return response.json();
  }

  async search(indexes: string, query: object = { match_all: {} }): Promise<any[]> {
    await this.call('POST', '_refresh');
    const { hits } = await this.call('POST', `${indexes}/_search`, { query, size: 1000 });
    return hits?.hits.map(({ _source }) => _source) ?? [];
  }

  stop(): Promise<void> {
    return this.programs.stop();
  }
}
