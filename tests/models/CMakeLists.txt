kernelcast_test(demand kc_models)
kernelcast_test(physics kc_models)
kernelcast_test(training kc_models PkgConfig::XGBoost)
