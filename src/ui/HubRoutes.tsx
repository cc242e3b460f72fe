import { lazy, Suspense } from 'react';
import { ErrorBoundary } from 'react-error-boundary';
import { Navigate, Route, Routes, useLocation } from 'react-router';
import { t } from '../text/translate';
import { CatalogPage } from './catalog/CatalogPage';
import { DialogLayer } from './components/DialogLayer';
import { Crashed, Loading, Notice } from './components/PageStates';
import './hub.css';
import { usePaths } from './paths';

// Only the catalog is part of the first download.
const PackagePage = lazy(() => import('./package/PackagePage'));
const InstallPage = lazy(() => import('./install/InstallPage'));
const InstalledPage = lazy(() => import('./installed/InstalledPage'));
const OperatorPage = lazy(() => import('./operator/OperatorPage'));
const PlansPage = lazy(() => import('./plans/PlansPage'));
const PlanPage = lazy(() => import('./plans/PlanPage'));
const DoctorPage = lazy(() => import('./doctor/DoctorPage'));
const ApisPage = lazy(() => import('./instances/ApisPage'));
const NewInstancePage = lazy(() => import('./instances/NewInstancePage'));
const InstancePage = lazy(() => import('./instances/InstancePage'));
const SourcesPage = lazy(() => import('./sources/SourcesPage'));
const ExtensionPage = lazy(() => import('./extension/ExtensionPage'));
const OwnershipPage = lazy(() => import('./ownership/OwnershipPage'));

export function HubRoutes() {
  const paths = usePaths();
  const { pathname } = useLocation();
  return (
    <ErrorBoundary FallbackComponent={Crashed} resetKeys={[pathname]}>
      <Suspense fallback={<Loading />}>
        <DialogLayer>
          <Routes>
            <Route index element={<Navigate to={paths.catalog} replace />} />
            <Route path="catalog" element={<CatalogPage />} />
            <Route path="catalog/:catalogNamespace/:catalog/:name" element={<PackagePage />} />
            <Route path="catalog/:catalogNamespace/:catalog/:name/install" element={<InstallPage />} />
            <Route path="installed" element={<InstalledPage />} />
            <Route path="installed/:namespace/:name" element={<OperatorPage />} />
            <Route path="plans" element={<PlansPage />} />
            <Route path="plans/:namespace/:name" element={<PlanPage />} />
            <Route path="ownership/:namespace" element={<OwnershipPage />} />
            <Route path="apis" element={<ApisPage />} />
            <Route path="instances/:api/new" element={<NewInstancePage />} />
            <Route path="instances/:api/:namespace/:name" element={<InstancePage />} />
            <Route path="sources" element={<SourcesPage />} />
            <Route path="extensions/:name" element={<ExtensionPage />} />
            <Route path="doctor" element={<DoctorPage />} />
            <Route path="*" element={<Notice title={t('There is no such page')} />} />
          </Routes>
        </DialogLayer>
      </Suspense>
    </ErrorBoundary>
  );
}
