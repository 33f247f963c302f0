/** Thanos' own build of the version in Bitnami's pinned charts, which pass it arguments and no command. */
export const THANOS_IMAGE = 'quay.io/thanos/thanos:v0.31.0';
