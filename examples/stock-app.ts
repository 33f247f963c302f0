// One module in an ordinary cdk8s app, which writes it as one file.
import { App, Chart } from 'cdk8s';
import { TracingModule } from 'cdk8s-flotilla';

const app = new App();

new TracingModule(new Chart(app, 'tracing'), 'tempo', {
  type: 'tempo',
  tempo: {
    backend: 'externalEndpoint',
    externalEndpoint: {
      endpoint: 's3.eu-west-1.amazonaws.com',
      bucketName: 'traces',
      credentials: { name: 'traces-s3' },
    },
  },
});

app.synth();
