#pragma once

#include <stdexcept>

namespace lamina {

/// The input or the work failed. The message is for the user: it names the file, the cause and what to do.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The call or the recipe was wrong.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// Memory ran out, in the budget or on the device. Less work may still succeed.
class OutOfMemory : public Error {
 public:
  using Error::Error;
};

/// The GPU failed. Nothing more can run on it in this process.
class DeviceError : public Error {
 public:
  using Error::Error;
};

/// The job was stopped on request. Not an Error, so that no handler reports it as one.
class Cancelled : public std::exception {
 public:
  const char* what() const noexcept override { return "Cancelled"; }
};

}  // namespace lamina
