#pragma once

#include <stdexcept>

namespace kc {

/// Bad input or a failed run. The message gives the place, the cause and a remedy, and is fit to show as it is.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A request that is wrong in itself, whatever the data: an unknown model, or options that contradict each other.
class UsageError : public Error {
public:
    using Error::Error;
};

/// A GPU or a tool that the job needs is not on this machine. The message says how to get it.
class AbsentError : public Error {
public:
    using Error::Error;
};

/// The user stopped the job. It is not a failure, so it is not an Error.
class Cancelled : public std::exception {
public:
    const char* what() const noexcept override { return "Stopped; nothing was changed."; }
};

} // namespace kc
