import { Crds, Deployments, Jobs, Pods } from '../kube/kinds.ts';
import type { Container, Crd, Deployment, Job, KubeObject, Labels, Pod, PodSpec } from '../kube/objects.ts';
import type { ApiDescriptions } from '../model/bundle.ts';
import { CONSOLE_PLUGINS, INTERNAL_OBJECTS } from './bundle/wishes.ts';
import { ALONGSIDE, deploymentsOf, imagesOf, PROPERTIES } from './classic/csv.ts';
import { propertiesOfStep, stepsOf } from './classic/plans.ts';
import { Csvs, InstallPlans, PackageManifests } from './kinds.ts';
import type { Csv, InstallPlan, PackageManifest } from './types.ts';
import { EXTENSION_LABEL } from './v1/types.ts';

/** Drops what neither lists nor status read. Most of a real CSV is description, icon and examples. */
export function brief(object: KubeObject): KubeObject {
  switch (object.kind) {
    case Csvs.kind:
      return briefCsv(object as Csv);
    case InstallPlans.kind:
      return briefPlan(object as InstallPlan);
    case Deployments.kind:
      return briefDeployment(object as Deployment);
    case Pods.kind:
      return briefPod(object as Pod);
    case Crds.kind:
      return briefCrd(object);
    case Jobs.kind:
      return briefJob(object as Job);
    case PackageManifests.kind:
      return 'status' in object ? briefManifest(object as PackageManifest) : object;
    default:
      return object;
  }
}

function briefMetadata<T extends { annotations?: Labels }>({ metadata }: { metadata: T }) {
  const kept = Object.entries(metadata.annotations ?? {}).filter(
    ([key]) =>
      [PROPERTIES, INTERNAL_OBJECTS, CONSOLE_PLUGINS].includes(key) ||
      key.startsWith('olm.') ||
      key.startsWith(ALONGSIDE),
  );
  return { ...metadata, managedFields: undefined, annotations: Object.fromEntries(kept) };
}

function briefApis({ owned = [], required = [] }: ApiDescriptions = {}): ApiDescriptions {
  const names = (apis: typeof owned) =>
    apis.map(({ name, group, version, kind, displayName }) => ({ name, group, version, kind, displayName }));
  return { owned: names(owned), required: names(required) };
}

function briefCsv(csv: Csv): Csv {
  const { displayName, version, provider, replaces, installModes, minKubeVersion } = csv.spec;
  const deployments = deploymentsOf(csv).map(({ name }) => ({ name, spec: {} }));
  const requirementStatus = csv.status?.requirementStatus?.map((requirement) => ({
    ...requirement,
    dependents: requirement.dependents?.filter(({ status }) => status !== 'Satisfied'),
  }));
  return {
    ...csv,
    metadata: briefMetadata(csv),
    spec: {
      displayName,
      version,
      provider,
      replaces,
      installModes,
      minKubeVersion,
      nativeAPIs: csv.spec.nativeAPIs,
      customresourcedefinitions: briefApis(csv.spec.customresourcedefinitions),
      apiservicedefinitions: briefApis(csv.spec.apiservicedefinitions),
      install: { spec: { deployments } },
      relatedImages: imagesOf(csv).map((image) => ({ image })),
    },
    status: csv.status && { ...csv.status, requirementStatus },
  };
}

function briefPlan(plan: InstallPlan): InstallPlan {
  const steps = stepsOf(plan).map((step) => {
    const properties = propertiesOfStep(step);
    return {
      ...step,
      resource: { ...step.resource, manifest: properties && JSON.stringify({ properties }) },
    };
  });
  const { phase, message, conditions, startTime } = plan.status ?? {};
  return {
    ...plan,
    metadata: briefMetadata(plan),
    status: { phase, message, conditions, startTime, plan: steps },
  };
}

function briefDeployment(deployment: Deployment): Deployment {
  const { replicas, selector, template: whole } = deployment.spec;
  // An extension has no CSV to name its images and its limits.
  const template =
    deployment.metadata.labels?.[EXTENSION_LABEL] && whole?.spec
      ? {
          metadata: { annotations: briefMetadata({ metadata: { ...whole.metadata } }).annotations },
          spec: briefPodSpec(whole.spec),
        }
      : undefined;
  return { ...deployment, metadata: briefMetadata(deployment), spec: { replicas, selector, template } };
}

function briefPod(pod: Pod): Pod {
  return { ...pod, metadata: briefMetadata(pod), spec: briefPodSpec(pod.spec) };
}

function briefPodSpec({ containers, initContainers, serviceAccountName }: PodSpec): PodSpec {
  const kept = ({ name, image, resources }: Container) => ({ name, image, resources });
  return { containers: containers.map(kept), initContainers: initContainers?.map(kept), serviceAccountName };
}

function briefJob(job: Job): Job {
  const spec = job.spec.template?.spec;
  return { ...job, metadata: briefMetadata(job), spec: { template: { spec: spec && briefPodSpec(spec) } } };
}

function briefManifest(manifest: PackageManifest): PackageManifest {
  const channels = manifest.status.channels?.map(({ currentCSVDesc = {}, ...channel }) => {
    const { version, installModes, annotations } = currentCSVDesc;
    return {
      ...channel,
      currentCSVDesc: {
        version,
        installModes,
        annotations: Object.fromEntries(
          Object.entries(annotations ?? {}).filter(([key]) => key.startsWith('olm.')),
        ),
      },
    };
  });
  return { ...manifest, status: { ...manifest.status, channels } };
}

function briefCrd(crd: Crd): Crd {
  const versions = crd.spec?.versions?.map(({ name, served, storage }) => ({ name, served, storage })) ?? [];
  return { ...crd, metadata: briefMetadata(crd), spec: crd.spec && { ...crd.spec, versions } };
}
