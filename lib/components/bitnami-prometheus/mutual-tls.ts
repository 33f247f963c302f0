import { type JsonObject, listAt } from '../../addon';
import { CLIENT_CA_FLAG, NO_CLIENT_CERTIFICATE, SERVER_FLAGS, tlsVolume, withTlsFlags } from '../thanos/mutual-tls';

/** Laid over the user's values. Helm replaces a list whole, so theirs are added to. */
export function sidecarTlsValues(secretName: string, theirs: JsonObject | undefined): JsonObject {
  const { volume, mount } = tlsVolume(secretName);
  return {
    prometheus: {
      volumes: [...listAt(theirs, 'prometheus', 'volumes'), volume],
      thanos: {
        extraArgs: withTlsFlags(listAt(theirs, 'prometheus', 'thanos', 'extraArgs'), SERVER_FLAGS),
        extraVolumeMounts: [...listAt(theirs, 'prometheus', 'thanos', 'extraVolumeMounts'), mount],
      },
    },
  };
}

/** Says so if the final values let any caller read the sidecar. */
export function sidecarTlsProblem(values: JsonObject): string | undefined {
  const asks = listAt(values, 'prometheus', 'thanos', 'extraArgs').some(
    (arg) => String(arg).startsWith(CLIENT_CA_FLAG) && arg !== `${CLIENT_CA_FLAG}=`,
  );
  return asks ? undefined : NO_CLIENT_CERTIFICATE;
}
