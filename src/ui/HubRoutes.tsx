import { lazy, Suspense } from 'react';
import { ErrorBoundary } from 'react-error-boundary';
import { Navigate, Route, Routes, useLocation } from 'react-router';
import { t } from '../text/translate.ts';
import { CatalogPage } from './catalog/CatalogPage.tsx';
import { DialogLayer } from './components/DialogLayer.tsx';
import { Crashed, Loading, Notice } from './components/PageStates.tsx';
import { usePaths } from './paths.ts';
import './hub.css';

// Only the catalog is part of the first download.
const PackagePage = lazy(() => import('./package/PackagePage.tsx'));
const InstallPage = lazy(() => import('./install/InstallPage.tsx'));
const InstalledPage = lazy(() => import('./installed/InstalledPage.tsx'));
const OperatorPage = lazy(() => import('./operator/OperatorPage.tsx'));
const PlansPage = lazy(() => import('./plans/PlansPage.tsx'));
const PlanPage = lazy(() => import('./plans/PlanPage.tsx'));
const DoctorPage = lazy(() => import('./doctor/DoctorPage.tsx'));
const ApisPage = lazy(() => import('./instances/ApisPage.tsx'));
const NewInstancePage = lazy(() => import('./instances/NewInstancePage.tsx'));
const InstancePage = lazy(() => import('./instances/InstancePage.tsx'));
const SourcesPage = lazy(() => import('./sources/SourcesPage.tsx'));
const ExtensionPage = lazy(() => import('./extension/ExtensionPage.tsx'));
const OwnershipPage = lazy(() => import('./ownership/OwnershipPage.tsx'));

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
