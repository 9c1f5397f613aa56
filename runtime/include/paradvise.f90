! SPDX-License-Identifier: MIT
!
! The Fortran form of paradvise.h. Compile this file with the program; there is nothing to link.
! Fortran has no weak symbols, so the first call asks the loader whether the runtime is there.
!
! paradvise: off
module paradvise
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: paradvise_region_begin, paradvise_region_end, paradvise_pause, paradvise_resume

  interface
    type(c_funptr) function dlsym(handle, name) bind(c, name="dlsym")
      import
      type(c_ptr), value :: handle
      character(kind=c_char), intent(in) :: name(*)
    end function
  end interface

  abstract interface
    subroutine takes_name(name) bind(c)
      import
      character(kind=c_char), intent(in) :: name(*)
    end subroutine
    subroutine takes_switch(on) bind(c)
      import
      integer(c_int), value :: on
    end subroutine
  end interface

  ! Threads that race for the first call all store the same values.
  logical, volatile :: searched = .false.
  type(c_funptr), volatile :: begin_entry, end_entry, pause_entry

contains

  logical function runtime_is_loaded()
    if (.not. searched) then
      begin_entry = dlsym(c_null_ptr, "paradvise_runtime_begin" // c_null_char)
      end_entry = dlsym(c_null_ptr, "paradvise_runtime_end" // c_null_char)
      pause_entry = dlsym(c_null_ptr, "paradvise_runtime_pause" // c_null_char)
      searched = .true.
    end if
    runtime_is_loaded = c_associated(pause_entry)
  end function

  subroutine send_name(address, name)
    type(c_funptr), value :: address
    character(*), intent(in) :: name
    procedure(takes_name), pointer :: receiver
    character(kind=c_char, len=256) :: text
    integer :: length
    length = min(len_trim(name), len(text) - 1)
    text(:length) = name
    text(length + 1:length + 1) = c_null_char
    call c_f_procpointer(address, receiver)
    call receiver(text)
  end subroutine

  subroutine send_pause(on)
    integer(c_int), intent(in) :: on
    procedure(takes_switch), pointer :: receiver
    call c_f_procpointer(pause_entry, receiver)
    call receiver(on)
  end subroutine

  subroutine paradvise_region_begin(name)
    character(*), intent(in) :: name
    if (runtime_is_loaded()) call send_name(begin_entry, name)
  end subroutine

  subroutine paradvise_region_end(name)
    character(*), intent(in) :: name
    if (runtime_is_loaded()) call send_name(end_entry, name)
  end subroutine

  subroutine paradvise_pause()
    if (runtime_is_loaded()) call send_pause(1_c_int)
  end subroutine

  subroutine paradvise_resume()
    if (runtime_is_loaded()) call send_pause(0_c_int)
  end subroutine

end module
! paradvise: on
