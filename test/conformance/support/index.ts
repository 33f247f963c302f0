export { ApiServer, withApiServer } from './api-server';
export { factProblems, imageProblems } from './chart-facts';
export { chartsOf, conforms } from './conforms';
export { expectInstalls, install } from './install';
export { API_SERVER, chartPath, dataPath, needs } from './needs';
export { podsOf } from './pods';
export { FLUX_FLOOR, realCrd } from './real-crds';
export { expectVerified, Rendered, render, renderAvailable, tempFolder, verifyFindings, writeTree } from './render';
export { unknownValueKeys } from './value-keys';
