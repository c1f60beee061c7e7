#pragma once

#include <grpcpp/impl/service_type.h>

#include <memory>

#include "server/access/context.h"

namespace holdout {

// `context` must outlive the service.
std::unique_ptr<grpc::Service> MakeAnalystService(const Context& context);
std::unique_ptr<grpc::Service> MakeBenchmarkService(const Context& context);
std::unique_ptr<grpc::Service> MakeCompetitionService(const Context& context);
std::unique_ptr<grpc::Service> MakeModelRunService(const Context& context);
std::unique_ptr<grpc::Service> MakeOwnerService(const Context& context);

}  // namespace holdout
